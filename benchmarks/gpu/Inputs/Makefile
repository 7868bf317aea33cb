# Exported by Logos. This needs only the CUDA toolkit.
#
#   make test       runs the tests on the GPU
#   make sanitize   runs them under each tool of compute-sanitizer
#   make time       times the benchmarks beside cuBLAS
#   make tokens     times the steps of a decoder
#   make run        does all four, one after another

CUDA ?= $(abspath $(dir $(realpath $(shell command -v nvcc)))..)
CFLAGS = -O1 -Wall -Wextra -I. -I$(CUDA)/include
LIBCUDA = -L$(CUDA)/lib64/stubs -lcuda

objects = $(patsubst %.c,%.o,$(wildcard $(1)/*.c))

all: check bench $(if $(wildcard decoders),decode)

check: check.o $(call objects,tests)
	$(CC) -o $@ $^ $(LIBCUDA)

bench: bench.cu $(call objects,benchmarks)
	$(CUDA)/bin/nvcc -std=c++17 -O2 -arch=sm_80 -o $@ $^ -lcublas $(LIBCUDA)

decode: decode.o $(call objects,decoders)
	$(CC) -o $@ $^ $(LIBCUDA)

test: check
	./check

sanitize: check
	for tool in memcheck racecheck initcheck synccheck; do \
	  compute-sanitizer --error-exitcode=1 --tool=$$tool ./check || exit; done

time: bench
	./bench

tokens: decode
	./decode

run: all
	for goal in test sanitize time tokens; do $(MAKE) $$goal || exit; done

.PHONY: all test sanitize time tokens run
