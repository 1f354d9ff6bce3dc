/** A run as one HTML file, which needs no network and runs no script. */
@NullMarked
package dev.antiphon.eval.report;

import org.jspecify.annotations.NullMarked;
