// RUN: %c-client -pthread %s -o %t
// RUN: %t main && %t other && %t joined
//
// A host forks and exits while its threads compile and run kernels.

#define _POSIX_C_SOURCE 200809L

#include "logos-c/Kernel.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char kNegate[] =
    "func.func @f(%x: tensor<9xf32>) -> tensor<9xf32> {"
    "  %y = arith.negf %x : tensor<9xf32>"
    "  return %y : tensor<9xf32>"
    "}";

static sem_t underWay;
static pthread_t compiler;

static void require(int condition) {
  if (!condition)
    abort();
}

/// Returns null if the process is exiting.
static LogosKernel *compile(void) {
  LogosKernel *kernel = NULL;
  LogosError *error =
      logosKernelCompile(kNegate, strlen(kNegate), NULL, &kernel);
  require(!error || strstr(logosErrorGetMessage(error), "is exiting"));
  logosErrorDestroy(error);
  return kernel;
}

static void run(const LogosKernel *kernel) {
  float x[9] = {[8] = 2}, y[9];
  require(!logosKernelRun(kernel, (const void *[]){x}, 1, (void *[]){y}, 1));
  require(y[8] == -2);
}

static void *keepCompiling(void *unused) {
  for (LogosKernel *kernel; (kernel = compile()); sem_post(&underWay))
    logosKernelDestroy(kernel);
  return NULL;
}

static void *keepRunning(void *kernel) {
  while (kernel)
    run(kernel);
  return NULL;
}

static void *leave(void *unused) { exit(EXIT_SUCCESS); }

static void joinCompiler(void) { pthread_join(compiler, NULL); }

int main(int argc, char **argv) {
  pthread_t other;
  sem_init(&underWay, 0, 0);
  pthread_create(&compiler, NULL, keepCompiling, NULL);
  pthread_create(&other, NULL, keepRunning, compile());
  sem_wait(&underWay);

  for (int i = 0; i < 4; ++i) {
    pid_t child = fork();
    if (child == 0) {
      alarm(300);
      run(compile());
      _exit(EXIT_SUCCESS);
    }
    int status = 0;
    require(waitpid(child, &status, 0) == child && status == 0);
  }

  if (strcmp(argv[1], "joined") == 0)
    atexit(joinCompiler);
  if (strcmp(argv[1], "other") == 0) {
    pthread_create(&other, NULL, leave, NULL);
    pthread_join(other, NULL);
  }
  return EXIT_SUCCESS;
}
