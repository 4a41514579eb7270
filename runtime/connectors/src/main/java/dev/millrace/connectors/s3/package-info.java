/** The object store on S3 and its look-alikes. The only package that touches the AWS SDK. */
@NullMarked
package dev.millrace.connectors.s3;

import org.jspecify.annotations.NullMarked;
