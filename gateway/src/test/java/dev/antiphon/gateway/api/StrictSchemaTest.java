package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.gateway.turn.Task;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class StrictSchemaTest {
    private static final StrictSchema SCHEMA =
            new StrictSchema(JsonMapper.shared().readTree("""
            {"type": "object", "additionalProperties": false, "required": ["days", "unit"],
             "properties": {
               "days": {"type": "array", "items": {"type": "integer"}},
               "unit": {"anyOf": [{"$ref": "#/$defs/unit"}, {"type": "null"}]},
               "wind": {"type": ["string", "null"], "enum": ["knots"]},
               "next": {"$ref": "#"},
               "loop": {"$ref": "#/properties/loop"},
               "file": {"$ref": "other.json"}},
             "$defs": {"unit": {"type": "string", "enum": ["C", "F"]}}}"""));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"days":[1,2],"unit":"C"}                 | {"days":[1,2],"unit":"C"}
            {"days":[],"wind":null}                   | {"days":[],"wind":null,"unit":null}
            {"days":[],"unit":"F","next":{"days":[]}} | {"days":[],"unit":"F","next":{"days":[],"unit":null}}
            """)
    void whatFitsPassesAndWhatMayBeNullIsFilledIn(String given, String expected) {
        assertThat(SCHEMA.hold(new Task.ToolCall("", "f", given))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                     | arguments.days is missing
            {"days":[1,2.5]}       | arguments.days[1] is not of type "integer"
            {"days":[],"unit":"K"} | arguments.unit fits none of its choices
            {"days":[],"wind":"x"} | arguments.wind is not among the values allowed
            {"days":[],"city":1}   | arguments.city is not among the properties
            {"days":[],"loop":1}   | too involved to check
            {"days":[],"file":1}   | other.json, which is not in the schema
            {"days"                | arguments is not JSON
            """)
    void whatDoesNotIsNamed(String given, String fault) {
        assertThatThrownBy(() -> SCHEMA.hold(new Task.ToolCall("", "f", given))).hasMessageEndingWith(fault);
    }
}
