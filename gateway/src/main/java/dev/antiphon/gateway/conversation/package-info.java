/**
 * A live conversation as a state machine, apart from any socket. Everything in it belongs to one {@link
 * dev.antiphon.gateway.conversation.Owner}, and time and turns come from its {@link
 * dev.antiphon.gateway.conversation.Host}.
 */
@NullMarked
package dev.antiphon.gateway.conversation;

import org.jspecify.annotations.NullMarked;
