package dev.antiphon.eval.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.eval.UsageException;
import dev.hardwood.InputFile;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/** Reads a Parquet file a row at a time. Hardwood's own row reader would hold the media of thousands of rows. */
final class ParquetRows {
    /** A page is held unpacked and as values, beside the dictionary and the page before. */
    private static final int HEAP_PER_PAGE_BYTE = 5;

    /** Held, since a logger that is collected forgets its level. */
    private static final Logger HARDWOOD_LOG = Logger.getLogger("dev.hardwood");

    static {
        HARDWOOD_LOG.setLevel(Level.WARNING);
        // Pages that are decoded ahead. One holds the media of a hundred rows or more, and the default is eight.
        System.setProperty("hardwood.internal.maxOutstanding", "1");
    }

    private ParquetRows() {}

    /** @param reader says whether it wants another row */
    static void read(Path file, long heapBytes, Predicate<Row> reader) {
        int number = 0;
        try (ParquetFileReader parquet = ParquetFileReader.open(InputFile.of(file));
                ColumnReaders columns = columns(file, parquet, heapBytes)) {
            for (number = 1; columns.nextBatch(); number++) {
                if (!reader.test(new Row(file, "row " + number, cells(columns)))) {
                    return;
                }
            }
        } catch (UsageException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw number == 0
                    ? new UsageException(
                            file + " is not a whole Parquet file; was its download cut short? (" + e.getMessage() + ")")
                    : Inputs.fault(file, "row " + number, "the Parquet cannot be read: " + e.getMessage());
        }
    }

    private static ColumnReaders columns(Path file, ParquetFileReader parquet, long heapBytes) {
        parquet.getFileMetaData().rowGroups().stream()
                .flatMap(group -> group.columns().stream())
                .forEach(chunk -> requireReadable(file, chunk.metaData(), heapBytes));
        return parquet.buildColumnReaders(ColumnProjection.all()).batchSize(1).build();
    }

    /** Running out of heap would end the process. pyarrow's first page is a dictionary, about as large as any. */
    private static void requireReadable(Path file, ColumnMetaData chunk, long heapBytes) {
        if (chunk.codec() == CompressionCodec.BROTLI || chunk.codec() == CompressionCodec.LZO) {
            throw new UsageException(
                    file + " is compressed with " + chunk.codec() + "; save it with Snappy, Zstandard or gzip");
        }
        Long dictionary = chunk.dictionaryPageOffset();
        if (dictionary == null || dictionary <= 0) {
            return;
        }
        double swelling = (double) chunk.totalUncompressedSize() / chunk.totalCompressedSize();
        long needed = (long) ((chunk.dataPageOffset() - dictionary) * swelling * HEAP_PER_PAGE_BYTE);
        if (needed > heapBytes) {
            throw new UsageException(
                    file + " has more of " + chunk.pathInSchema().topLevelName()
                            + " in a page than fits in memory; save it with row_group_size=100, or set ANTIPHON_JAVA_OPTS=-Xmx"
                            + Math.ceilDiv(needed, 1 << 30) + "g");
        }
    }

    private static Map<String, Object> cells(ColumnReaders columns) {
        Map<String, Object> cells = new LinkedHashMap<>();
        for (int i = 0; i < columns.getColumnCount(); i++) {
            ColumnReader column = columns.getColumnReader(i);
            ColumnSchema schema = column.getColumnSchema();
            if (schema.maxRepetitionLevel() == 0) {
                cells.put(Row.key(schema.fieldPath().toString()), value(column, 0));
            } else {
                cells.put(
                        Row.key(schema.fieldPath().topLevelName()),
                        IntStream.range(0, column.getValueCount())
                                .mapToObj(index -> value(column, index))
                                .map(value -> value instanceof byte[] bytes ? new String(bytes, UTF_8) : value)
                                .toList());
            }
        }
        return cells;
    }

    private static Object value(ColumnReader column, int index) {
        if (index >= column.getValueCount() || column.getLeafValidity().isNull(index)) {
            return "";
        }
        return switch (column.getColumnSchema().type()) {
            case BOOLEAN -> String.valueOf(column.getBooleans()[index]);
            case INT32 -> String.valueOf(column.getInts()[index]);
            case INT64 -> String.valueOf(column.getLongs()[index]);
            case FLOAT -> String.valueOf(column.getFloats()[index]).replace("NaN", "");
            case DOUBLE -> String.valueOf(column.getDoubles()[index]).replace("NaN", "");
            case BYTE_ARRAY ->
                column.getColumnSchema().logicalType() == null
                        ? column.getBinaries()[index]
                        : column.getStrings()[index];
            // Times and decimals, which no suite reads.
            case INT96, FIXED_LEN_BYTE_ARRAY -> "";
        };
    }
}
