/** Scenarios that a user would recognise. They reach the product through helm, kubectl, Kafka and S3 alone. */
package dev.millrace.system;
