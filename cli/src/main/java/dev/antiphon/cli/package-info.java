/** The {@code antiphon} command. {@link dev.antiphon.cli.Main} lists its parts; {@code Server} is what serves. */
@NullMarked
package dev.antiphon.cli;

import org.jspecify.annotations.NullMarked;
