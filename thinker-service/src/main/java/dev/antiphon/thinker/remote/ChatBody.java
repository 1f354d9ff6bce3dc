package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Part;
import dev.antiphon.thinker.generation.Penalties;
import dev.antiphon.thinker.generation.RefusedException;
import dev.antiphon.thinker.generation.Request;
import dev.antiphon.thinker.generation.Tools;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a request as {@code /chat/completions} takes it. What the request leaves open is left to the server. */
final class ChatBody {
    private ChatBody() {}

    /** It has no limit on tokens yet. The operator's {@code extra} fields give way to the request's own. */
    static ObjectNode of(String model, List<Message> messages, Request request, ObjectNode extra) {
        ObjectNode body = extra.deepCopy().setAll(plain(model, messages));
        addSampling(request.sampling(), body);
        addTools(request.tools(), body);
        return body;
    }

    /** The least that can be asked of a model. */
    static ObjectNode trial(String model) {
        return plain(model, List.of(new Message("user", "Hello"))).put("max_tokens", 1);
    }

    private static ObjectNode plain(String model, List<Message> messages) {
        ObjectNode body =
                JsonMapper.shared().createObjectNode().put("model", model).put("stream", true);
        body.putObject("stream_options").put("include_usage", true);
        ArrayNode array = body.putArray("messages");
        messages.forEach(message -> write(message, array.addObject()));
        return body;
    }

    private static void write(Message message, ObjectNode into) {
        into.put("role", message.role()).put("content", message.text());
        if (!message.media().isEmpty()) {
            ArrayNode content = into.putArray("content");
            message.parts().forEach(part -> write(part, content.addObject()));
        }
        if (message.role().equals("tool")) {
            into.put("tool_call_id", message.answeredCall());
        }
        for (Output.Call call : message.calls()) {
            into.withArray("tool_calls")
                    .addObject()
                    .put("id", call.id())
                    .put("type", "function")
                    .putObject("function")
                    .put("name", call.name())
                    .put("arguments", call.arguments());
        }
    }

    private static void write(Part part, ObjectNode into) {
        switch (part) {
            case Part.Text text -> into.put("type", "text").put("text", text.text());
            case Part.Image image -> {
                ObjectNode url = into.put("type", "image_url")
                        .putObject("image_url")
                        .put("url", image.frame().dataUrl());
                if (image.frame().coarse()) {
                    url.put("detail", "low");
                }
            }
        }
    }

    private static void addSampling(Request.Sampling sampling, ObjectNode body) {
        Optional.ofNullable(sampling.temperature()).ifPresent(value -> body.put("temperature", value));
        Optional.ofNullable(sampling.topP()).ifPresent(value -> body.put("top_p", value));
        Optional.ofNullable(sampling.seed()).ifPresent(value -> body.put("seed", value));
        Optional.ofNullable(sampling.topLogprobs())
                .ifPresent(value -> body.put("logprobs", true).put("top_logprobs", value));
        if (!sampling.stop().isEmpty()) {
            sampling.stop().forEach(body.putArray("stop")::add);
        }
        Penalties penalties = sampling.penalties();
        if (penalties.frequency() != 0) {
            body.put("frequency_penalty", penalties.frequency());
        }
        if (penalties.presence() != 0) {
            body.put("presence_penalty", penalties.presence());
        }
        if (penalties.ignoreEos()) {
            body.put("ignore_eos", true);
        }
        penalties.bias().forEach((token, bias) -> body.withObject("logit_bias").put(token.toString(), bias));
    }

    /** llama.cpp ignores a choice that names a tool. Requiring a call and offering that tool alone means the same. */
    private static void addTools(Tools tools, ObjectNode body) {
        List<Tools.Tool> offered = tools.offered().stream()
                .filter(tool -> tools.requiredName().isEmpty() || tool.name().equals(tools.requiredName()))
                .toList();
        if (tools.mustCall()) {
            if (offered.isEmpty()) {
                throw invalid("tool_choice asks for a tool that is not among the tools");
            }
            body.put("tool_choice", "required");
        }
        if (tools.singleCall() && !offered.isEmpty()) {
            body.put("parallel_tool_calls", false);
        }
        for (Tools.Tool tool : offered) {
            body.withArray("tools")
                    .addObject()
                    .put("type", "function")
                    .putObject("function")
                    .put("name", tool.name())
                    .put("description", tool.description())
                    .set("parameters", parameters(tool));
        }
    }

    private static JsonNode parameters(Tools.Tool tool) {
        try {
            JsonNode schema = JsonMapper.shared().readTree(tool.parameters());
            // Chat templates and grammars take it that there are properties.
            return schema.isEmpty()
                    ? JsonMapper.shared().readTree("{\"type\": \"object\", \"properties\": {}}")
                    : schema;
        } catch (JacksonException e) {
            throw invalid("the parameters of the tool '" + tool.name() + "' are not JSON");
        }
    }

    private static RefusedException invalid(String message) {
        return new RefusedException(RefusedException.Reason.INVALID, message);
    }
}
