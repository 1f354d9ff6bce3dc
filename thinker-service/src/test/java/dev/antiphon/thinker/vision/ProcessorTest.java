package dev.antiphon.thinker.vision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.picture.Picture;
import dev.antiphon.testing.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ProcessorTest {
    private static final Path RESOURCES = Fixtures.root().resolve("thinker-service/src/test/resources");

    @Test
    void everyPixelOfEveryTileIsThatOfTransformers() {
        ModelFiles files = ModelStore.fromEnvironment().open("HuggingFaceTB/SmolVLM-256M-Instruct");
        var processor = new Processor(files, TowerConfig.read(files));
        JsonNode cases =
                JsonMapper.shared().readTree(RESOURCES.resolve("smolvlm.json")).get("tiles");
        assertThat(cases).isNotEmpty().allSatisfy(expected -> {
            int width = expected.get("width").asInt();
            int height = expected.get("height").asInt();
            var picture = new Raster(
                    width,
                    height,
                    Picture.decode(Drawings.pattern(width, height)).rgb());
            Grid grid = expected.get("low_detail").asBoolean() ? Grid.WHOLE : processor.grid(width, height);
            assertThat(processor.tiles(picture, grid).stream().map(ProcessorTest::crc))
                    .isEqualTo(expected.get("crcs")
                            .valueStream()
                            .map(JsonNode::asLong)
                            .toList());
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            config.json           | /vision_config   | {"hidden_act": "relu"}                   | the activation relu
            config.json           | /vision_config   | {"num_attention_heads": 5}               | its 5 heads do not divide
            config.json           | /vision_config   | {"patch_size": 0}                        | no positive patch_size
            config.json           | ''               | {"scale_factor": 4}                      | does not suit scale_factor 4
            processor_config.json | /image_processor | {"resample": 3}                          | resample is 1
            processor_config.json | /image_processor | {"size": {"longest_edge": 99999}}        | size.longest_edge
            processor_config.json | /image_processor | {"max_image_size": {"longest_edge": 52}} | image_size, 26
            processor_config.json | /image_processor | {"do_resize": false}                     | do_resize is true
            processor_config.json | /image_processor | {"image_std": [1, 0, 1]}                 | image_std is positive
            """)
    void whatWouldComputeSomethingElseIsRefusedByName(
            String changed, String place, String changes, String words, @TempDir Path folder) {
        JsonMapper json = JsonMapper.shared();
        for (String name : List.of("config.json", "processor_config.json")) {
            JsonNode settings = json.readTree(RESOURCES.resolve("tiny-idefics3").resolve(name));
            if (name.equals(changed)) {
                settings.at(place).asObject().setAll(json.readTree(changes).asObject());
            }
            json.writeValue(folder.resolve(name), settings);
        }
        assertThatThrownBy(() -> Vision.fetch(ModelStore.fromEnvironment().open(folder.toString())))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(words);
    }

    private static long crc(Raster tile) {
        var crc = new CRC32();
        crc.update(tile.rgb());
        return crc.getValue();
    }
}
