/** The code that the example's {@code job.yaml} names. */
package com.acme;
