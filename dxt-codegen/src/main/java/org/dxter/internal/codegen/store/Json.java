package org.dxter.internal.codegen.store;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.SourceLocation;

/**
 * Reads and writes the files that dxter keeps. Each is an object with the version of its format.
 */
public final class Json {
  private static final long MAX_BYTES = 256 << 20;
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  private Json() {}

  static <T> T read(Path file, Class<T> type, int format) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new Diagnostic(file + ": no such file");
      } else if (Files.size(file) > MAX_BYTES) {
        throw new Diagnostic(file + ": larger than the limit of 256 MiB");
      }
      byte[] bytes = Files.readAllBytes(file);
      JsonNode version = MAPPER.readTree(bytes).path("format");
      if (!version.isInt()) {
        throw new Diagnostic(file + ": is not a file of dxter's: it names no format");
      } else if (version.asInt() != format) {
        throw new Diagnostic(file + ": has format " + version + ", and this dxter reads " + format);
      }
      return MAPPER.readValue(bytes, type);
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw new Diagnostic(new SourceLocation("" + file, line), "is damaged: " + damage(e));
    } catch (IOException e) {
      throw Diagnostic.of(file + ": cannot be read", e);
    }
  }

  /** Jackson's own messages name Java's types. */
  private static String damage(JsonProcessingException e) {
    if (e instanceof JsonMappingException misfit && !misfit.getPath().isEmpty()) {
      return misfit.getPath().stream()
          .map(step -> Objects.requireNonNullElse(step.getFieldName(), "" + step.getIndex()))
          .collect(joining(".", "the field ", " is missing, unknown or of the wrong type"));
    }
    return "it is not well-formed JSON";
  }

  /** Whether a field's name stands near the start of a file, however damaged the rest is. */
  static boolean mentions(Path file, String field) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(200), StandardCharsets.UTF_8).contains('"' + field + '"');
    } catch (IOException e) {
      throw Diagnostic.of(file + ": cannot be read", e);
    }
  }

  public static String write(Object value, boolean indented) {
    try {
      return (indented ? MAPPER.writerWithDefaultPrettyPrinter() : MAPPER.writer())
              .writeValueAsString(value)
          + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
