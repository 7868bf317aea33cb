//===- Sort.cpp - Sorts, and the first few of each line -------------------===//
//
// A line of one part takes one kernel. Otherwise the first kernel leaves a
// heap or a sorted run for each part, and later ones bring those together.
//
//===----------------------------------------------------------------------===//

#include "Entries.h"
#include "Kernels.h"
#include "Lines.h"

#include "logos/Target/CPU/Report.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
/// The work on one part of one line, inside a kernel.
class LinePart {
public:
  LinePart(KernelBuilder &b, const Sorting &s, const Offset &unit,
           int64_t parts)
      : entries(b, s), line(unit / parts), part(unit % parts),
        length(b.count(s.along)), size(countParts(length, parts)),
        first(min(part * size, length)), count(min(length - first, size)), b(b),
        s(s), point(b.locate(Point(s.plan), s.others, line)) {}

  void select(const EntrySpan &heap, int64_t width) {
    entries.clearHeap(heap);
    b.forChunks(count, width, [&](Offset at, int64_t lanes) {
      entries.offer(heap,
                    b.read(s.plan.input,
                           point.along(s.along, first + at, lanes),
                           s.plan.input.storedType),
                    first + at, 1);
    });
  }

  EntrySpan sort(Value scratch) {
    EntrySpan run{scratch, 0, count},
        input{b.buffers.at(s.plan.input.value), point.offsetIn(s.plan.input)};
    b.forEach(0, count, [&](Offset at) {
      Value element =
          entries.load(input, (first + at) * s.along.strideIn(s.plan.input));
      entries.store(entries.encode(element, first + at), run, at);
    });
    auto merge = [&] { return entries.sortByMerging(run); };
    if (s.along.extent / s.parts < Sorting::kLeastForDigits)
      return merge();
    Values start = b.ifEqual(
        min(count / (Sorting::kLeastForDigits / 2), 1), 0,
        [&] { return Values{merge().start.materialize(b)}; },
        [&] { return Values{entries.sortByDigits(run).start.materialize(b)}; });
    return {scratch, {b, start[0]}, count};
  }

  void copy(const EntrySpan &from, const EntrySpan &to) {
    b.forEach(0, from.count, [&](Offset at) {
      entries.store(entries.load(from, at), to, at);
    });
  }

  void write(const Offset &rank, Value entry) {
    auto [element, position] = entries.decode(entry);
    Value at = point.at(s.along, rank).offsetIn(s.plan.result).materialize(b);
    memref::StoreOp::create(b, element, b.buffers.at(s.plan.result.value), at);
    memref::StoreOp::create(b, position, b.buffers.at(s.positions.value), at);
  }

  void write(const EntrySpan &sorted) {
    b.forEach(0, min(length, s.kept),
              [&](Offset rank) { write(rank, entries.load(sorted, rank)); });
  }

  Entries entries;
  Offset line, part, length, size, first, count;

private:
  KernelBuilder &b;
  const Sorting &s;
  Point point;
};

class SortLowering {
public:
  SortLowering(CallSite &site, Sorting &s, const Machine &machine)
      : site(site), s(s), machine(machine), lines(countPoints(s.others)),
        partSize(divideUp(s.along.extent, s.parts)) {}

  void lower() {
    if (s.source)
      return joinHeaps(selectInScan());
    if (s.parts > 1)
      return s.selects ? joinHeaps(selectInParts()) : mergeRuns(sortParts());
    KernelCall call = start("sort", s.split);
    site.addOperand(call, s.plan.input);
    addResults(call);
    addScratch(call, s.selects ? s.kept : partSize);
    run(call, s.split, 1, [&](LinePart &line, KernelBuilder &, Value scratch) {
      if (!s.selects)
        return line.write(line.sort(scratch));
      EntrySpan heap{scratch, 0, s.kept};
      line.select(heap, getWidth());
      line.write(line.entries.sortByMerging(heap));
    });
  }

private:
  int64_t getWidth() const {
    return s.along.strideIn(s.plan.input) == 1 ? 2 * machine.tier.lanes : 1;
  }

  KernelCall start(StringRef kind, const Split &split) {
    KernelCall call{kind, machine.tier, split};
    call.detail = llvm::formatv("{0}x{1} k={2}", lines, s.along.extent, s.kept);
    site.passLimits(call, s.plan);
    return call;
  }

  void addResults(KernelCall &call) {
    for (Value tensor : s.op.getResults())
      site.addWholeResult(call, tensor);
  }

  void addScratch(KernelCall &call, int64_t entries) {
    call.scratch = {{2 * entries + 1, s.entryType}};
  }

  /// A buffer that passes so many entries of each line to the next kernel.
  Value addEntries(KernelCall &call, int64_t count) {
    Value buffer = allocate(site, lines * count + 1, s.entryType);
    return call.operands[buffer] = buffer;
  }

  void run(KernelCall &call, const Split &split, int64_t parts,
           function_ref<void(LinePart &, KernelBuilder &, Value)> emit) {
    if (split.threads > 1 && s.plan.isLimited())
      call.chunks = countParts(site.count(s.others) * parts, split.size);
    site.call(call, [&](KernelBuilder &body, Value, const Values &scratch) {
      forUnits(body, split, body.count(s.others) * parts, [&](Offset unit) {
        LinePart part(body, s, unit, parts);
        emit(part, body, scratch.empty() ? nullptr : scratch.front());
      });
    });
  }

  EntrySpan getHeap(Value heaps, const Offset &line, const Offset &part) const {
    return {heaps, (line * s.parts + part) * s.kept, s.kept};
  }

  Value selectInParts() {
    KernelCall call = start("select", s.split);
    site.addOperand(call, s.plan.input);
    Value heaps = addEntries(call, s.parts * s.kept);
    // Threads would fight over the cache lines of neighbouring heaps.
    call.scratch = {{s.kept, s.entryType}};
    run(call, s.split, s.parts, [&](LinePart &p, KernelBuilder &b, Value own) {
      p.select({own, 0, s.kept}, getWidth());
      p.copy({own, 0, s.kept}, getHeap(b.buffers.at(heaps), p.line, p.part));
    });
    return heaps;
  }

  Value selectInScan() {
    Plan &product = s.source->plan;
    Scanning &scan = s.source->scanning;
    SmallVector<Plan::Operand *> accesses = product.getOperands();
    accesses.append({&scan.rows, &scan.columns});
    site.passOffsets(accesses);
    auto [batch, m, n, k] = product.getShape();
    Machine own = *Machine::of(product, s.op->getParentOfType<ModuleOp>());
    KernelCall call{
        .kind = "scan",
        .tier = own.tier,
        .work = scan.split,
        .scratch = {{scan.queriesSize(), scan.multiplier.operandType}},
        .detail = llvm::formatv("{0}, keeping {1}", summarize(product), s.kept),
        .operations = 2.0 * double(batch * m) * double(n * k)};
    for (const Plan::Operand *operand : product.getOperands())
      site.addOperand(call, *operand);
    Value heaps = addEntries(call, s.parts * s.kept);
    site.call(call, [&](KernelBuilder &b, Value, const Values &scratch) {
      Entries entries(b, s);
      auto findHeap = [&](const Point &point, const Offset &part) {
        int64_t inner = s.along.strideIn(s.plan.input);
        Offset at = point.at(scan.n, 0).offsetIn(product.result);
        return getHeap(b.buffers.at(heaps),
                       at / (s.along.extent * inner) * inner + at % inner,
                       part);
      };
      ScoreReader reader{
          [&](const Point &query, const Offset &part) {
            entries.clearHeap(findHeap(query, part));
          },
          [&](Value scores, const Point &point, const Offset &part) {
            entries.offer(findHeap(point, part), scores,
                          point.indices[*scan.n.loop], point.laneStep);
          }};
      emitScan(b, product, scan, scratch.front(), &reader);
    });
    return heaps;
  }

  void joinHeaps(Value heaps) {
    constexpr double kEntryCycles = 60;
    int64_t count = s.parts * s.kept;
    Split split = machine.split(lines, double(lines * count) * kEntryCycles);
    KernelCall call = start("sort", split);
    call.operands[heaps] = heaps;
    addResults(call);
    addScratch(call, count);
    run(call, split, 1, [&](LinePart &p, KernelBuilder &b, Value scratch) {
      EntrySpan all{scratch, 0, count};
      p.copy({b.buffers.at(heaps), p.line * count, count}, all);
      p.write(p.entries.sortByMerging(all));
    });
  }

  Value sortParts() {
    KernelCall call = start("sort", s.split);
    site.addOperand(call, s.plan.input);
    Value runs = addEntries(call, s.along.extent);
    addScratch(call, partSize);
    run(call, s.split, s.parts, [&](LinePart &p, KernelBuilder &b, Value own) {
      p.copy(p.sort(own), {b.buffers.at(runs), p.line * p.length + p.first});
    });
    return runs;
  }

  /// In every round, each unit makes one part of a merged pair of runs.
  void mergeRuns(Value runs) {
    for (int64_t joined = 2; joined <= s.parts; joined *= 2) {
      KernelCall call = start("merge", s.split);
      call.operands[runs] = runs;
      Value next;
      if (joined == s.parts)
        addResults(call);
      else
        next = addEntries(call, s.along.extent);
      run(call, s.split, s.parts, [&](LinePart &p, KernelBuilder &b, Value) {
        Offset base = p.line * p.length, width = p.size * (joined / 2);
        Offset at = min(p.part / joined * width * 2, p.length);
        EntrySpan first{b.buffers.at(runs), base + at,
                        min(p.length - at, width)};
        EntrySpan second{first.buffer, first.start + first.count,
                         min(p.length - at - first.count, width)};
        Offset count = next ? p.count : min(p.count, Offset(s.kept) - p.first);
        p.entries.merge(first, second, p.first - at, count,
                        [&](const Offset &index, Value entry) {
                          if (!next)
                            return p.write(p.first + index, entry);
                          p.entries.store(entry, {b.buffers.at(next), base},
                                          p.first + index);
                        });
      });
      runs = next;
    }
  }

  CallSite &site;
  Sorting &s;
  const Machine &machine;
  int64_t lines, partSize;
};
} // namespace

void cpu::lowerSort(CallSite &site, Sorting sorting, const Machine &machine) {
  SortLowering(site, sorting, machine).lower();
}
