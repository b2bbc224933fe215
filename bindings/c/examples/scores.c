/*
 * Adds two records to a schema-mode file, and prints all that it holds.
 *
 *     cc scores.c $(pkg-config --cflags --libs surp) -o scores
 *     ./scores scores.surp
 */
#include <stdio.h>
#include <string.h>

#include <surp.h>

static const char SCHEMA[] = "root Score; struct Score { player: String, points: u32, laps: Vec<f32> }";

/* Prints the error of a call that failed, and frees it. */
static int failed(SurpStatus status, SurpError **error) {
    if (*error != NULL) {
        fprintf(stderr, "error %d at '%s': %s\n", (int)status, (*error)->path, (*error)->message);
        surp_error_free(*error);
    }
    return status != SURP_OK;
}

static int add(SurpWriter *writer, const char *json) {
    SurpError *error;
    return failed(surp_writer_write(writer, json, strlen(json), &error), &error);
}

static int write_scores(const SurpSchema *schema, const char *file) {
    SurpWriter *writer;
    SurpError *error;
    int bad = failed(surp_schema_writer_append(schema, file, SURP_ZSTD, &writer, &error), &error) ||
              add(writer, "{\"player\": \"ada\", \"points\": 1200, \"laps\": [61.5, 59.25]}") ||
              failed(surp_writer_sync(writer, &error), &error) ||
              /* This one is refused, since no u32 is negative, and the writer goes on. */
              !add(writer, "{\"player\": \"eve\", \"points\": -1, \"laps\": []}") ||
              add(writer, "{\"player\": \"bo\", \"points\": 800, \"laps\": []}") ||
              failed(surp_writer_finish(writer, &error), &error);
    surp_writer_free(writer);
    return bad;
}

static int print_scores(const char *file) {
    SurpReader *reader;
    SurpError *error;
    SurpStatus status = surp_reader_open(file, SURP_JSON, &reader, &error);
    while (status == SURP_OK && (status = surp_reader_next(reader, &error)) == SURP_OK) {
        SurpBuffer record;
        status = surp_reader_get(reader, "", &record, &error);
        if (status == SURP_OK) puts(record.data);
        surp_buffer_free(&record);
    }
    surp_reader_free(reader);
    return status != SURP_END && failed(status, &error);
}

/* A message from the text notation, and one value out of it. */
static int print_first_lap(const SurpSchema *schema) {
    const char *text = "{ player: \"ada\"; points: 1200; laps: [61.5, 59.25]; }";
    SurpBuffer message, lap = {NULL, 0};
    SurpError *error;
    int bad =
        failed(surp_schema_encode(schema, text, strlen(text), SURP_TEXT, &message, &error), &error) ||
        failed(surp_schema_get(schema, message.data, message.len, "laps[0]", SURP_JSON, &lap, &error),
               &error);
    if (!bad) printf("first lap: %s\n", lap.data);
    surp_buffer_free(&lap);
    surp_buffer_free(&message);
    return bad;
}

int main(int argc, char **argv) {
    SurpSchema *schema;
    SurpError *error;
    int bad;
    if (argc != 2) {
        fputs("usage: scores FILE\n", stderr);
        return 2;
    }
    bad = failed(surp_schema_parse(SCHEMA, strlen(SCHEMA), &schema, &error), &error) ||
          write_scores(schema, argv[1]) || print_scores(argv[1]) || print_first_lap(schema);
    surp_schema_free(schema);
    return bad;
}
