/** Certificates from PEM files, for the gateway's port, for gRPC and for the command line. */
@NullMarked
package dev.antiphon.stage.tls;

import org.jspecify.annotations.NullMarked;
