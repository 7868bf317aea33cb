// Calls the functions of a shared object for a parent process, natively or in
// an emulator, with every array against a page that cannot be touched.
//
// A request is a line `NAME AT_END COUNT`, then for each array a line
// `SIZE WRITABLE` and its bytes. The reply is the status, as an int, and the
// bytes of each writable array.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { kMaxArrays = 7 };

typedef int (*Entry)(void *, void *, void *, void *, void *, void *, void *);

typedef struct {
  char *mapping, *data;
  size_t size, length;
  int writable;
} Array;

static void require(int holds, const char *what) {
  if (holds)
    return;
  fprintf(stderr, "remote: %s failed\n", what);
  exit(1);
}

static size_t readNumber(void) {
  size_t number = 0;
  for (int digit; (digit = getchar()) >= '0';)
    number = number * 10 + digit - '0';
  return number;
}

static Array readArray(int atEnd) {
  Array array = {0};
  array.size = readNumber();
  array.writable = (int)readNumber();
  size_t page = sysconf(_SC_PAGESIZE);
  size_t pages = (array.size + page - 1) / page * page;
  array.length = pages + 2 * page;
  array.mapping =
      mmap(NULL, array.length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(array.mapping != MAP_FAILED, "mmap");
  char *first = array.mapping + page;
  array.data = first + (atEnd ? pages - array.size : 0);
  mprotect(first, pages, PROT_READ | PROT_WRITE);
  require(fread(array.data, 1, array.size, stdin) == array.size, "read");
  if (!array.writable)
    mprotect(first, pages, PROT_READ);
  return array;
}

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_NOW);
  require(library != NULL, "dlopen");
  for (char name[64]; scanf("%63s%*c", name) == 1;) {
    int atEnd = (int)readNumber();
    size_t count = readNumber();
    require(count <= kMaxArrays, "counting the arrays");
    Array a[kMaxArrays] = {{0}};
    for (size_t i = 0; i < count; ++i)
      a[i] = readArray(atEnd);
    Entry entry = (Entry)dlsym(library, name);
    require(entry != NULL, name);
    int status = entry(a[0].data, a[1].data, a[2].data, a[3].data, a[4].data,
                       a[5].data, a[6].data);
    fwrite(&status, sizeof(status), 1, stdout);
    for (size_t i = 0; i < count; ++i) {
      if (a[i].writable)
        fwrite(a[i].data, 1, a[i].size, stdout);
      munmap(a[i].mapping, a[i].length);
    }
    fflush(stdout);
  }
  return 0;
}
