package org.dxter.internal.codegen.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Lets one process at a time work in a folder, and leaves nothing there afterwards. */
final class FolderLock implements AutoCloseable {
  private static final String NAME = ".dxter-lock";

  private final Path file;
  private final FileChannel channel;

  private FolderLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Waits for the lock. It belongs to the whole process, so threads must take turns themselves. */
  static FolderLock of(Path folder) throws IOException {
    Path file = folder.resolve(NAME);
    while (true) {
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      boolean held = false;
      try {
        held = channel.lock().isValid() && channel.size() == 0;
        if (held) {
          return new FolderLock(file, channel);
        } else if (file.toFile().length() > 0) {
          throw new FileAlreadyExistsException("" + file);
        }
      } finally {
        if (!held) {
          channel.close();
        }
      }
    }
  }

  /** Others may be waiting on the file that is deleted. A byte in it tells them to start again. */
  @Override
  public void close() throws IOException {
    try (channel) {
      Files.delete(file);
      channel.write(ByteBuffer.allocate(1));
    }
  }
}
