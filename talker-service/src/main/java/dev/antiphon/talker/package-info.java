/** The talker's edge: settings, beans and gRPC. */
@NullMarked
package dev.antiphon.talker;

import org.jspecify.annotations.NullMarked;
