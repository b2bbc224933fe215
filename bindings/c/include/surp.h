/*
 * Surp's C interface. cbindgen makes this header; see docs/c.md.
 *
 * These hold for every function:
 *
 * - It returns a status. If that is an error and `error` is not null, `*error` is a new SurpError,
 *   which you free. Otherwise `*error` is null.
 * - Any other null pointer gives SURP_NULL_POINTER.
 * - Results are set to null first, so it is safe to free them whether the call failed or not.
 * - It keeps no pointer that you pass, and never unwinds into your code.
 * - What it returns belongs to no thread, and may be freed on any.
 * - It needs 48 KiB of stack, and more for nested values. On a thread's own stack it takes no more
 *   than is left. On any other, such as a coroutine's, it takes up to 1 MiB unless you pass
 *   SURP_MAX_STACK.
 */

#ifndef SURP_H
#define SURP_H

#include <stddef.h>
#include <stdint.h>

/**
 * A flag: use at most this many KiB of stack, from 48 to 65535. A value that needs more gives
 * SURP_DEPTH_LIMIT. A reader or a writer keeps the limit that it was opened with.
 */
#define SURP_MAX_STACK(kib) ((uint32_t)(kib) << 8)

/**
 * Texts are JSON. This is the default.
 */
#define SURP_JSON 0

/**
 * Texts are in Surp's text notation, which holds every value exactly.
 */
#define SURP_TEXT (1 << 0)

/**
 * Indent printed text over several lines.
 */
#define SURP_PRETTY (1 << 1)

/**
 * Store the nearest double for a JSON number with too many digits, instead of refusing it.
 */
#define SURP_ROUND (1 << 2)

/**
 * Store repeated strings once.
 */
#define SURP_DEDUP (1 << 3)

/**
 * Compress a file's blocks with LZ4.
 */
#define SURP_LZ4 (1 << 4)

/**
 * Compress a file's blocks with zstd.
 */
#define SURP_ZSTD (1 << 5)

/**
 * Lift the limits on memory and on a block's size, for data of your own.
 */
#define SURP_TRUSTED (1 << 6)

/**
 * How a call ended. Every status after `SURP_END` is an error, and later releases may add more.
 */
typedef enum SurpStatus {
  /**
   * Success.
   */
  SURP_OK,
  /**
   * A reader has passed the last record of a whole file.
   */
  SURP_END,
  /**
   * A pointer is null.
   */
  SURP_NULL_POINTER,
  /**
   * A flag is unknown, or the call does not fit the state of its writer or reader.
   */
  SURP_MISUSE,
  /**
   * A bug in Surp. Free the writer or reader that the call was for.
   */
  SURP_PANIC,
  /**
   * An error of no kind listed here.
   */
  SURP_OTHER,
  /**
   * The input is something else, such as JSON text.
   */
  SURP_NOT_SURP,
  /**
   * The input was written in Surp's other mode.
   */
  SURP_WRONG_MODE,
  /**
   * The input uses a format version that this release does not know.
   */
  SURP_UNSUPPORTED_VERSION,
  /**
   * The input stops before its end.
   */
  SURP_TRUNCATED,
  /**
   * Bytes follow the message.
   */
  SURP_TRAILING_BYTES,
  /**
   * The bytes break the rules of the format.
   */
  SURP_MALFORMED,
  /**
   * A value is of another kind than the schema or the path asks for.
   */
  SURP_TYPE_MISMATCH,
  /**
   * A number does not fit its type.
   */
  SURP_OUT_OF_RANGE,
  /**
   * A value is not one that its type allows.
   */
  SURP_INVALID_VALUE,
  /**
   * A list has more or fewer items than its type holds.
   */
  SURP_INVALID_LENGTH,
  /**
   * A field with no default is not in the data.
   */
  SURP_MISSING_FIELD,
  /**
   * The data has a field that the schema lacks.
   */
  SURP_UNKNOWN_FIELD,
  /**
   * The data has a variant that the schema lacks.
   */
  SURP_UNKNOWN_VARIANT,
  /**
   * A key or a field occurs twice.
   */
  SURP_DUPLICATE_KEY,
  /**
   * Values nest too deeply, for the limit or for the stack. See `SURP_MAX_STACK`.
   */
  SURP_DEPTH_LIMIT,
  /**
   * The data would take too much memory. See `SURP_TRUSTED`.
   */
  SURP_MEMORY_LIMIT,
  /**
   * A path within a value is not well formed.
   */
  SURP_INVALID_PATH,
  /**
   * A path names something that is not there.
   */
  SURP_MISSING_KEY,
  /**
   * A path names an item past the end of its list.
   */
  SURP_INDEX_OUT_OF_RANGE,
  /**
   * A schema's text is not well formed.
   */
  SURP_INVALID_SCHEMA,
  /**
   * JSON or text notation is not well formed, or is not UTF-8.
   */
  SURP_INVALID_TEXT,
  /**
   * A file has no end mark: its writer is still at work, or stopped early.
   */
  SURP_UNFINISHED,
  /**
   * A file fails a checksum.
   */
  SURP_CORRUPT,
  /**
   * Another writer is appending to the file.
   */
  SURP_LOCKED,
  /**
   * The schema has a field or a variant in another place than the data does.
   */
  SURP_MOVED_ID,
  /**
   * A file could not be read or written.
   */
  SURP_IO,
} SurpStatus;

/**
 * A file that is being read, and its current record. It may move between threads.
 */
typedef struct SurpReader SurpReader;

/**
 * The names, ids and types of schema-mode data. It never changes, so threads may share it.
 */
typedef struct SurpSchema SurpSchema;

/**
 * A file that is open for more records. It may move between threads.
 */
typedef struct SurpWriter SurpWriter;

/**
 * A message or a text that you own. You may change its bytes, but not its fields.
 */
typedef struct SurpBuffer {
  /**
   * The bytes, and then a zero byte, so that a text is also a C string.
   */
  char *data;
  /**
   * How many bytes there are, without that zero.
   */
  size_t len;
} SurpBuffer;

/**
 * Why a call failed. Any thread may read it. Do not change it.
 */
typedef struct SurpError {
  /**
   * The status that the call returned.
   */
  enum SurpStatus kind;
  /**
   * What went wrong, in UTF-8 with control characters escaped. The wording may change.
   */
  const char *message;
  /**
   * The value at fault, such as `orders[3].sku`. Empty for the outermost value, or for none.
   */
  const char *path;
  /**
   * The byte of the input at which it went wrong, or -1 if there is no such place.
   */
  int64_t offset;
} SurpError;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Frees a buffer's bytes and empties it, so a second call does no harm. No other thread may be
 * using it.
 */
enum SurpStatus surp_buffer_free(struct SurpBuffer *buffer);

/**
 * Frees an error and its strings. No other thread may be reading it.
 */
enum SurpStatus surp_error_free(struct SurpError *error);

/**
 * Makes a self-describing message of `len` bytes of text. Free it with `surp_buffer_free`.
 *
 * Any thread may call it at any time.
 */
enum SurpStatus surp_encode(const char *text,
                            size_t len,
                            uint32_t flags,
                            struct SurpBuffer *message,
                            struct SurpError **error);

/**
 * Prints a message of either mode. In schema mode, ids stand for names. Free the text with
 * `surp_buffer_free`.
 *
 * Any thread may call it at any time.
 */
enum SurpStatus surp_decode(const void *message,
                            size_t len,
                            uint32_t flags,
                            struct SurpBuffer *text,
                            struct SurpError **error);

/**
 * Like `surp_decode`, for the value at a path such as `orders[3].sku`.
 *
 * Any thread may call it at any time.
 */
enum SurpStatus surp_get(const void *message,
                         size_t len,
                         const char *path,
                         uint32_t flags,
                         struct SurpBuffer *text,
                         struct SurpError **error);

/**
 * Opens a file of either mode, such as a log or a save, before its first record. Free the reader
 * with `surp_reader_free`.
 *
 * Any thread may call it at any time.
 */
enum SurpStatus surp_reader_open(const char *file,
                                 uint32_t flags,
                                 struct SurpReader **reader,
                                 struct SurpError **error);

/**
 * Moves to the next record, or returns `SURP_END` after the last. After an error, every later
 * call gives that error again.
 *
 * One thread at a time may move a reader.
 */
enum SurpStatus surp_reader_next(struct SurpReader *reader, struct SurpError **error);

/**
 * Prints the value at a path in the current record, as the reader's flags say. The empty path is
 * the whole record. Free the text with `surp_buffer_free`.
 *
 * Threads may share the reader while none moves or frees it.
 */
enum SurpStatus surp_reader_get(const struct SurpReader *reader,
                                const char *path,
                                struct SurpBuffer *text,
                                struct SurpError **error);

/**
 * Gives the text of the current record's schema, or `SURP_WRONG_MODE` if it has none. Free the
 * text with `surp_buffer_free`.
 *
 * Threads may share the reader while none moves or frees it.
 */
enum SurpStatus surp_reader_schema(const struct SurpReader *reader,
                                   struct SurpBuffer *text,
                                   struct SurpError **error);

/**
 * Closes the file and frees the reader. No other thread may be using it.
 */
enum SurpStatus surp_reader_free(struct SurpReader *reader);

/**
 * Reads `len` bytes of a schema's text. Free the schema with `surp_schema_free`.
 *
 * Any thread may call it at any time.
 */
enum SurpStatus surp_schema_parse(const char *text,
                                  size_t len,
                                  struct SurpSchema **schema,
                                  struct SurpError **error);

/**
 * Makes a schema-mode message of `len` bytes of text, by field name, and checks each value against
 * its type. Free the message with `surp_buffer_free`.
 *
 * Threads may share the schema.
 */
enum SurpStatus surp_schema_encode(const struct SurpSchema *schema,
                                   const char *text,
                                   size_t len,
                                   uint32_t flags,
                                   struct SurpBuffer *message,
                                   struct SurpError **error);

/**
 * Prints a schema-mode message with names. Free the text with `surp_buffer_free`.
 *
 * Threads may share the schema.
 */
enum SurpStatus surp_schema_decode(const struct SurpSchema *schema,
                                   const void *message,
                                   size_t len,
                                   uint32_t flags,
                                   struct SurpBuffer *text,
                                   struct SurpError **error);

/**
 * Like `surp_schema_decode`, for the value at a path. The whole message is decoded.
 *
 * Threads may share the schema.
 */
enum SurpStatus surp_schema_get(const struct SurpSchema *schema,
                                const void *message,
                                size_t len,
                                const char *path,
                                uint32_t flags,
                                struct SurpBuffer *text,
                                struct SurpError **error);

/**
 * Frees a schema. No other thread may be using it. A writer has a copy of its own.
 */
enum SurpStatus surp_schema_free(struct SurpSchema *schema);

/**
 * Opens a self-describing file to add records to it, or creates it. The file is locked until the
 * writer is finished or freed. Free the writer with `surp_writer_free`.
 *
 * Any thread may call it at any time.
 */
enum SurpStatus surp_writer_append(const char *file,
                                   uint32_t flags,
                                   struct SurpWriter **writer,
                                   struct SurpError **error);

/**
 * Like `surp_writer_append`, for a schema-mode file whose records are of this schema.
 *
 * Threads may share the schema.
 */
enum SurpStatus surp_schema_writer_append(const struct SurpSchema *schema,
                                          const char *file,
                                          uint32_t flags,
                                          struct SurpWriter **writer,
                                          struct SurpError **error);

/**
 * Adds a record from `len` bytes of text, as the writer's flags say. One that is refused is left
 * out, and the writer can go on.
 *
 * One thread at a time may use a writer.
 */
enum SurpStatus surp_writer_write(struct SurpWriter *writer,
                                  const char *text,
                                  size_t len,
                                  struct SurpError **error);

/**
 * Waits until the disk has the records so far, so that no crash loses them.
 *
 * One thread at a time may use a writer.
 */
enum SurpStatus surp_writer_sync(struct SurpWriter *writer, struct SurpError **error);

/**
 * Marks the end of the file, waits for the disk and closes the file. You still free the writer.
 *
 * One thread at a time may use a writer.
 */
enum SurpStatus surp_writer_finish(struct SurpWriter *writer, struct SurpError **error);

/**
 * Frees a writer. No other thread may be using it. One that was not finished writes the records
 * that it holds, but no end mark.
 */
enum SurpStatus surp_writer_free(struct SurpWriter *writer);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SURP_H */
