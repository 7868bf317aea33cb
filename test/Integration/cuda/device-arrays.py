# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: env LD_LIBRARY_PATH=%mock-cuda %python %s 2>&1 | FileCheck %s --implicit-check-not=mock:
# CHECK-COUNT-2: mock: 0 allocations and 0 modules are left
"""Python takes and returns a GPU's arrays on the caller's stream, on the mock driver."""

import pickle

import mock_gpu
import numpy as np
from mock_gpu import Foreign
from runs import refusal

import logos

LOG = """
!log = tensor<300x4xf32>
func.func @f(%new: tensor<?x4xf32> {logos.bounds = array<i64: 8>}, %log: !log {logos.state = 1},
             %count: tensor<i64> {logos.state = 2}) -> (tensor<?x4xf32>, !log, tensor<i64>) {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %new, %c0 : tensor<?x4xf32>
  %old = tensor.extract %count[] : tensor<i64>
  %at = arith.index_cast %old : i64 to index
  %longer = tensor.insert_slice %new into %log[%at, 0] [%rows, 4] [1, 1] : tensor<?x4xf32> into !log
  %added = arith.index_cast %rows : index to i64
  %sum = arith.addi %old, %added : i64
  %next = tensor.from_elements %sum : tensor<i64>
  %twice = arith.addf %new, %new : tensor<?x4xf32>
  return %twice, %longer, %next : tensor<?x4xf32>, !log, tensor<i64>
}"""
# Its state is a way to put an array on the device.
SUM = """
!t = tensor<2x4xf32>
func.func @f(%x: !t, %total: !t {logos.state = 1}) -> (!t, !t) {
  %sum = arith.addf %x, %total : !t
  return %sum, %total : !t, !t
}"""
ROWS = np.arange(8, dtype=np.float32).reshape(2, 4)
for text in LOG, SUM:
    mock_gpu.teach(logos.compile(text, "cuda-emulated"))


def upload(array):
    return logos.compile(SUM, "cuda", bind={1: array}).state[1]


def arrays_and_streams():
    add, x = logos.compile(SUM, "cuda", bind={1: ROWS}), Foreign(upload(ROWS))
    assert isinstance(add(ROWS), np.ndarray) and (add(ROWS.T.copy().T) == 2 * ROWS).all()
    with logos.on_stream(40):
        y = add(x)
    assert isinstance(y, logos.DeviceArray) and x.streams == [40]
    # The mock would run this stream's work first, unless it were made to wait.
    with logos.on_stream(48):
        z = logos.compile(SUM, "cuda")(Foreign(y))
    np.testing.assert_array_equal(z, 2 * ROWS)

    out = np.zeros((2, 8), np.float32)
    assert add(z, out=x) is x and (np.asarray(x.array) == 3 * ROWS).all()
    add(x, out=out[:, ::2])
    assert (out[:, ::2] == 4 * ROWS).all() and not out[:, 1::2].any()
    add.state[1][0] = 0
    assert (pickle.loads(pickle.dumps(add))(0 * ROWS) == ROWS * [[0], [1]]).all()

    assert "overlaps argument 0" in refusal(lambda: add(x, out=x))
    assert "overlaps" in refusal(lambda: add(add.state[1]))
    assert "needs float32 of shape (2, 4)" in refusal(
        lambda: add(logos.compile(LOG, "cuda").state[2])
    )
    assert "in the CPU's memory" in refusal(lambda: logos.compile(SUM)(x))
    assert "expected a CUDA stream" in refusal(lambda: logos.on_stream("x").__enter__())


def graphs():
    log, x, y = logos.compile(LOG, "cuda", bind={2: 294}), upload(ROWS), upload(0 * ROWS)
    assert log(ROWS[:1]).shape == (1, 4) and log.state[2][()] == 295
    with logos.on_stream(40):
        assert "only arrays that are on the GPU" in refusal(
            lambda: mock_gpu.capture(40, lambda: log(ROWS))
        )
        launch = mock_gpu.capture(40, lambda: log(x, out=y))
        assert log.state[2][()] == 295
        launch()
        x[...] = -ROWS
        launch()
        log.wait()
        np.testing.assert_array_equal(log.state[1][295:299], np.concatenate([ROWS, -ROWS]))
        np.testing.assert_array_equal(y, -2 * ROWS)
        launch()
        assert "a slice runs out of bounds" in refusal(log.wait)
    assert "a slice runs out of bounds" in refusal(lambda: log(x))
    assert log.state[2][()] == 299 and not log.state[1][299].any()


arrays_and_streams()
graphs()
