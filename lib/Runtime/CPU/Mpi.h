//===- Mpi.h - The little that the runtime needs of MPI -------------------===//
//
// Looked up by name, so that Logos is built without MPI and runs with the one
// that a system has. MPICH and the libraries that share its ABI make a handle
// an int, and Open MPI an address. Either passes in one register.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_RUNTIME_CPU_MPI_H
#define LOGOS_LIB_RUNTIME_CPU_MPI_H

#include "Linux.h"

#include <stdbool.h>

/// A communicator, a datatype or a request. One that MPI writes must start as
/// 0, since MPICH writes only its low half.
typedef intptr_t Handle;

/// Room for either's `MPI_Status`.
typedef struct {
  int words[16];
} Status;

enum { kAnyTag = -1 };

typedef struct {
  Handle bytes;
  /// The word of a status that holds the tag.
  int tagWord;
  int (*initialized)(int *);
  int (*finalized)(int *);
  int (*rank)(Handle, int *);
  int (*size)(Handle, int *);
  int (*duplicate)(Handle, Handle *);
  int (*release)(Handle *);
  int (*createKey)(int (*)(Handle, int, void *, void *, void *, int *),
                   int (*)(Handle, int, void *, void *), int *, void *);
  int (*getAttribute)(Handle, int, void *, int *);
  int (*setAttribute)(Handle, int, void *);
  int (*send)(const void *, int, Handle, int, int, Handle, Handle *);
  int (*receive)(void *, int, Handle, int, int, Handle, Handle *);
  int (*probe)(int, int, Handle, int *, Status *);
  int (*count)(const Status *, Handle, int *);
  int (*test)(Handle *, int *, Status *);
} Mpi;

/// Returns false if the process has no MPI.
static inline bool findMpi(Mpi *mpi) {
  enum { kMpichBytes = 0x4c00010d };
  void *openMpiBytes = dlsym(NULL, "ompi_mpi_byte");
  mpi->bytes = openMpiBytes ? (Handle)openMpiBytes : kMpichBytes;
  mpi->tagWord = openMpiBytes ? 1 : 3;
  const struct {
    void *field;
    const char *name;
  } functions[] = {{(void *)&mpi->initialized, "MPI_Initialized"},
                   {(void *)&mpi->finalized, "MPI_Finalized"},
                   {(void *)&mpi->rank, "MPI_Comm_rank"},
                   {(void *)&mpi->size, "MPI_Comm_size"},
                   {(void *)&mpi->duplicate, "MPI_Comm_dup"},
                   {(void *)&mpi->release, "MPI_Comm_free"},
                   {(void *)&mpi->createKey, "MPI_Comm_create_keyval"},
                   {(void *)&mpi->getAttribute, "MPI_Comm_get_attr"},
                   {(void *)&mpi->setAttribute, "MPI_Comm_set_attr"},
                   {(void *)&mpi->send, "MPI_Isend"},
                   {(void *)&mpi->receive, "MPI_Irecv"},
                   {(void *)&mpi->probe, "MPI_Iprobe"},
                   {(void *)&mpi->count, "MPI_Get_count"},
                   {(void *)&mpi->test, "MPI_Test"}};
  for (size_t i = 0; i < sizeof(functions) / sizeof(functions[0]); ++i) {
    void *address = dlsym(NULL, functions[i].name);
    if (!address)
      return false;
    memcpy(functions[i].field, (const void *)&address, sizeof(address));
  }
  return true;
}

#endif // LOGOS_LIB_RUNTIME_CPU_MPI_H
