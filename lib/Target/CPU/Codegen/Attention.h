//===- Attention.h - The code of attention --------------------------------===//
//
// Each lane is a row: a query of one head. A *strip* of rows that share their
// keys and values runs as
//
//   find the keys that are not masked for all of its rows
//   multiply the queries by those keys, into a vector of scores for each key
//   run the passes of the softmax over those vectors
//   multiply the weights by the values, and apply the epilogue
//
// An element of a key or a value is broadcast from where it lies, so neither is
// packed, and a step of decoding shares the code of a prompt. Every sum has
// the order that it has when the kernel is split.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_ATTENTION_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_ATTENTION_H

#include "Records.h"
#include "RowKernel.h"

#include "logos/Target/CPU/Method.h"

namespace logos::cpu {

/// Rows are turned into lanes, and back, this many columns at a time.
inline constexpr int64_t kTurnedColumns = 64;

/// What happens between the two contractions, and where its values wait.
struct ScoreGraph : RowGraph {
  explicit ScoreGraph(const Attention &attention);

  /// A node that adds a number to the scores or subtracts it, or selects one in
  /// their place.
  struct Mask {
    unsigned node = 0;
    /// Which of its inputs is that number.
    unsigned filler = 0;
  };

  bool isScores(const Node &node) const {
    return node.operand == &kernel.members.front().input;
  }
  /// Whether a load gives all the rows of a strip the same element.
  bool isShared(const Node &load) const;

  const Attention &attention;
  /// Those by which a key's weight is exactly zero if the number is huge and
  /// negative. It is then masked.
  llvm::SmallVector<Mask> masks;
  /// Every node that adds or subtracts so, whether or not it is among those.
  llvm::SmallVector<Mask> biases;
  /// The type of each buffer that has a vector for each key. The first receives
  /// the scores. A buffer is used again once its values are dead.
  llvm::SmallVector<mlir::Type> buffers;
  /// The buffer of each node that has one: the weights, what a later pass
  /// reads, and the loads that differ both by row and by key.
  llvm::DenseMap<unsigned, unsigned> bufferOf;
  /// The node that stores the result of a member, if the output takes that.
  unsigned findStore(mlir::Value tensor) const;
  /// That of the weights.
  unsigned weights = 0;

private:
  void findMasks();
  void assignBuffers();
};

/// The rows that run together, and how to find their elements.
class Strip {
public:
  /// It has `count` rows from `first` on. The last one fills any further lanes.
  Strip(KernelBuilder &b, const TierInfo &tier, int64_t width, Offset first,
        Offset count)
      : b(b), tier(tier), width(width), first(first), count(count) {}

  /// The start of row `lane`, in a Plan whose rows are `loops`.
  Point locate(const Plan &plan, llvm::ArrayRef<Dimension> loops,
               const Offset &lane) const {
    return b.locate(Point(plan), loops, first + min(lane, count - 1));
  }
  /// A vector of what `read` gives for each row, which is one lane of `type`.
  mlir::Value gather(mlir::Type type,
                     llvm::function_ref<mlir::Value(Offset lane)> read) const;
  /// Writes a vector of `type` to `to` for each of the `columns` of `operand`.
  void turnIn(const Plan &plan, llvm::ArrayRef<Dimension> loops,
              const Dimension &columns, const Plan::Operand &operand,
              mlir::Type type, mlir::Value to) const;
  /// The reverse: gives `write` the lanes of each row along `columns`.
  void turnOut(
      mlir::Value from, const Plan &plan, llvm::ArrayRef<Dimension> loops,
      const Dimension &columns,
      llvm::function_ref<void(const Offset &lane, const Point &, mlir::Value)>
          write) const;
  mlir::Value broadcast(mlir::Value vector) const;

  KernelBuilder &b;
  const TierInfo &tier;
  int64_t width;
  Offset first, count;

private:
  /// Transposes a matrix. Its rows and columns are whole squares.
  void transpose(mlir::Value from, const Offset &fromAt, int64_t fromPitch,
                 mlir::Value to, const Offset &toAt, int64_t toPitch,
                 const Offset &rows, const Offset &columns) const;
};

/// The two contractions of a strip whose rows are the heads of one token, and
/// so would leave most lanes idle. Here lanes are keys in the first, and
/// features in the second. The sums keep their order, and the buffers their
/// layout.
struct FewRows {
  /// How many vectors of keys `sumScores` takes, from `firstKey` on.
  static constexpr int64_t kKeyVectors = 2;

  static std::optional<FewRows> find(const Strip &strip,
                                     const Attention &attention);

  void sumScores(mlir::Value queries, const Offset &firstKey,
                 mlir::Value scores) const;
  /// It takes `block` keys at a time.
  void sumValues(mlir::Value weights, const Offset &firstKey,
                 const Offset &endKey, int64_t block,
                 mlir::Value results) const;
  /// Turns a vector of each row into vectors whose lanes are the rows.
  void storeAsLanes(llvm::ArrayRef<mlir::Value> vectors, mlir::Value buffer,
                    const Offset &first) const;

  const Strip &strip;
  const Attention &attention;
  int64_t rows = 1;
};

/// The work of a strip between its two contractions.
class Softmax {
public:
  /// Reads the operands, and finds the keys that need any work.
  Softmax(const Strip &strip, const ScoreGraph &graph,
          llvm::ArrayRef<mlir::Value> buffers);

  /// Turns the scores of those keys into weights, and returns their buffer.
  mlir::Value run();

  /// After that, one of the attention's `rowValues`.
  mlir::Value getRowValue(mlir::Value tensor) {
    return get(graph.findStore(tensor));
  }

  Offset firstKey, endKey;

private:
  using Node = RowGraph::Node;

  void readOperands();
  void findKeys();
  void moveTo(const Offset &key, int64_t count = 1);
  mlir::Value spread(mlir::Value vector);
  mlir::Value get(unsigned index);
  mlir::Value compute(unsigned index);
  mlir::Value compare(const ScoreGraph::Mask &mask,
                      mlir::arith::CmpFPredicate test, float limit);
  mlir::Value isVisible();
  mlir::Value isMasked(const ScoreGraph::Mask &mask);
  int64_t countKeysAtOnce(const RowGraph::Pass &pass) const;
  void forKeys(const Offset &begin, const Offset &end, int64_t most,
               llvm::function_ref<void()> body);
  void runPass(const RowGraph::Pass &pass);

  const Strip &strip;
  KernelBuilder &b;
  const ScoreGraph &graph;
  llvm::ArrayRef<mlir::Value> buffers;
  Dimension keys;
  /// The vectors that vary hold this many keys, from `column` on.
  int64_t span = 1;
  Offset column;
  /// Each node's latest value, and for a load of an index, that at the first
  /// key.
  Values values, starts;
  /// The first row of each member.
  llvm::DenseMap<const RowPlan *, Point> corners;
};

llvm::SmallVector<std::pair<int64_t, mlir::Type>>
listAttentionScratch(const ScoreGraph &graph, const Strips &strips);

/// Each is one chunk.
Offset countStrips(KernelBuilder &b, const Attention &attention,
                   const Strips &strips);

void emitAttention(KernelBuilder &b, const ScoreGraph &graph,
                   const Strips &strips, const TierInfo &tier,
                   const Values &scratch,
                   const std::optional<Rounding> &rounding);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_ATTENTION_H
