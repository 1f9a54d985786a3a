/* A certificate split into steps and words. */
#ifndef VF_FILE_H
#define VF_FILE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char *text;
    const char **words;
    size_t *starts; /* where each step's words begin, and one past the last */
    size_t steps;
    int version;
} vf_file;

/* Release the file also after a failure. */
bool vf_file_read(vf_file *file, FILE *stream);
void vf_file_clear(vf_file *file);

#endif
