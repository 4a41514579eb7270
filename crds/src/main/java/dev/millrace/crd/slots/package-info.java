/** How many slots and pods a job gets, and which pod runs which slots. Pure arithmetic. */
@NullMarked
package dev.millrace.crd.slots;

import org.jspecify.annotations.NullMarked;
