package org.dxter.internal.c.source;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The bytes of a file as text, with one character for each, so that any encoding comes out as it
 * went in. Those beyond ASCII become letters, since the parser must take them as parts of names.
 */
final class Bytes {
  /** All from U+0180 to U+01FF are letters. */
  private static final int SHIFT = 0x100;

  private Bytes() {}

  static String text(byte[] bytes) {
    char[] text = new char[bytes.length];
    for (int at = 0; at < bytes.length; at++) {
      text[at] = (char) (bytes[at] < 0 ? SHIFT + Byte.toUnsignedInt(bytes[at]) : bytes[at]);
    }
    return new String(text);
  }

  /** Any other character comes from a universal character name, and becomes one again. */
  static byte[] of(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    for (int each : text.codePoints().toArray()) {
      if (each < 0x80 || (each >= SHIFT + 0x80 && each < 2 * SHIFT)) {
        bytes.write(each);
      } else {
        bytes.writeBytes("\\U%08x".formatted(each).getBytes(StandardCharsets.US_ASCII));
      }
    }
    return bytes.toByteArray();
  }

  /** A path to which the parser has joined the name of a header. */
  static String path(String joined) {
    return Pattern.compile("[\u0180-\u01ff]{2,}")
        .matcher(joined)
        .replaceAll(each -> Matcher.quoteReplacement(Unit.readable(each.group())));
  }
}
