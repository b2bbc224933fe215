/* Runs every function on values of every depth, on a coroutine's stack that ends at a guard page. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surp.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD = 64 << 10, DEEPEST = 254 };

static const char *const SCHEMA = "root Tree; transparent Tree = Vec<Tree>;";
static const char *file;
static char text[2 * DEEPEST + 1], deep_schema[8 * DEEPEST];
static SurpSchema *schema;
static SurpBuffer named, compact;
static uint32_t flags;
static int accepted, refused;

static void check(SurpStatus status) {
    if (status != SURP_OK && status != SURP_DEPTH_LIMIT) {
        fprintf(stderr, "status %d for %s\n", status, text);
        exit(1);
    }
    *(status == SURP_OK ? &accepted : &refused) += 1;
}

static void use_file(const SurpSchema *type) {
    SurpWriter *writer;
    SurpReader *reader;
    SurpBuffer out = {NULL, 0};
    remove(file);
    check(type ? surp_schema_writer_append(type, file, flags, &writer, NULL)
               : surp_writer_append(file, flags, &writer, NULL));
    check(surp_writer_write(writer, text, strlen(text), NULL));
    check(surp_writer_finish(writer, NULL));
    surp_writer_free(writer);
    check(surp_reader_open(file, flags, &reader, NULL));
    if (surp_reader_next(reader, NULL) == SURP_OK) {
        check(surp_reader_get(reader, "", &out, NULL));
    }
    surp_buffer_free(&out);
    surp_reader_free(reader);
}

static void use_everything(void) {
    SurpBuffer out[5];
    SurpSchema *parsed;
    check(surp_encode(text, strlen(text), flags, &out[0], NULL));
    check(surp_schema_encode(schema, text, strlen(text), flags, &out[1], NULL));
    check(surp_decode(named.data, named.len, flags, &out[2], NULL));
    check(surp_decode(compact.data, compact.len, flags, &out[3], NULL));
    check(surp_schema_decode(schema, compact.data, compact.len, flags, &out[4], NULL));
    for (int index = 0; index < 5; index++) {
        surp_buffer_free(&out[index]);
    }
    surp_schema_parse(deep_schema, strlen(deep_schema), &parsed, NULL);
    surp_schema_free(parsed);
    use_file(NULL);
    use_file(schema);
}

static void run_in_coroutine(size_t size) {
    ucontext_t caller, coroutine;
    char *stack = mmap(NULL, GUARD + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(stack + GUARD, size, PROT_READ | PROT_WRITE);
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack + GUARD, .ss_size = size};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, use_everything, 0);
    swapcontext(&caller, &coroutine);
    munmap(stack, GUARD + size);
}

static void prepare(int depth) {
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    surp_buffer_free(&named);
    surp_buffer_free(&compact);
    check(surp_encode(text, 2 * depth, 0, &named, NULL));
    check(surp_schema_encode(schema, text, 2 * depth, 0, &compact, NULL));
    char *end = stpcpy(deep_schema, "root ");
    for (int level = 0; level < depth; level++) {
        end = stpcpy(end, "Vec<");
    }
    end = stpcpy(end, "u8");
    memset(end, '>', depth);
    strcpy(end + depth, ";");
}

int main(int count, char **arguments) {
    file = arguments[count - 1];
    check(surp_schema_parse(SCHEMA, strlen(SCHEMA), &schema, NULL));
    for (int depth = 1; depth <= DEEPEST; depth += 1 + depth / 8) {
        prepare(depth);
        for (size_t kib = 48; kib <= 192; kib *= 2) {
            flags = SURP_MAX_STACK(kib) | SURP_JSON | SURP_PRETTY | SURP_ZSTD;
            run_in_coroutine(kib << 10);
            flags = SURP_MAX_STACK(kib) | SURP_TEXT | SURP_PRETTY | SURP_LZ4 | SURP_DEDUP;
            run_in_coroutine(kib << 10);
        }
        if (depth <= 8 && refused > 0) {
            fprintf(stderr, "a depth of %d was refused\n", depth);
            return 1;
        }
    }
    return accepted == 0 || refused == 0;
}
