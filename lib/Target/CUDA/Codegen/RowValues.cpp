//===- RowValues.cpp - What the nests of a kernel give for one row --------===//

#include "RowValues.h"

#include "Folds.h"
#include "Kernels.h"

#include "logos/Target/Common/Codegen/Fold.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

RowValues::RowValues(ThreadBuilder &b, const RowKernel &kernel,
                     const Offset &row)
    : b(b), kernel(kernel) {
  for (const RowPlan &member : kernel.members)
    starts.try_emplace(&member,
                       b.locate(Point(member), member.getRowLoops(), row));
  b.compute = [this](const Plan::Operand &operand, const Point &point) {
    const RowPlan *producer = this->kernel.findProducer(operand.value);
    if (!producer)
      return Value();
    Value own = get(*producer);
    return countLanes(own) == point.lanes
               ? own
               : this->b.shuffle(own, own, point.lanes,
                                 [](int64_t) { return 0; });
  };
}

void RowValues::moveTo(const Offset &first, int64_t count) {
  column = first;
  lanes = count;
  elements.clear();
}

Point RowValues::locate(const RowPlan &member) const {
  const Point &start = starts.at(&member);
  return member.columns.loop ? start.along(member.columns, column, lanes)
                             : start;
}

Value RowValues::get(const RowPlan &member) {
  if (Value known = (isWide(member) ? elements : statistics).lookup(&member))
    return known;
  Value result = &member == kept ? readKept(column) : evaluate(member);
  return (isWide(member) ? elements : statistics)[&member] = result;
}

Value RowValues::evaluate(const RowPlan &member) {
  if (readFirst && &member == &kernel.members.front())
    return readFirst(column);
  return Fold(b, member).getTerms(locate(member));
}

void RowValues::summarize(int64_t run) {
  for (const RowPlan &member : kernel.members) {
    if (!member.columns.loop)
      get(member);
    if (!member.folds())
      continue;
    Fold fold(b, member);
    auto terms = [&](const Offset &first, int64_t count) {
      moveTo(first, count);
      return fold.getTerms(locate(member));
    };
    Value sum = !readFirst && getKernelKind(member) == KernelKind::Map
                    ? foldAlone(b, member, terms)
                    : foldTogether(b, member, run, terms);
    Value result = fold.getResult(b.toLane(sum), starts.at(&member));
    statistics[&member] = result;
  }
}

/// Its folds have the order that they have when the kernel is split.
Grid cuda::emitRowKernel(ThreadBuilder &b, const RowKernel &rows) {
  int64_t threads = *countWarps(rows) * kWarpSize;
  const RowPlan &widest =
      *llvm::find_if(rows.members, std::mem_fn(&Plan::folds));
  Offset row = b.workgroup(), thread = b.thread();
  b.ifBelow(row, b.count(widest.getRowLoops()), rows.shape.rows, [&] {
    RowValues values(b, rows, row);
    values.summarize(kReductionRun);
    auto finish = [&](bool wide) {
      for (const RowPlan &member : rows.members) {
        if (RowValues::isWide(member) != wide)
          continue;
        if (b.buffers.contains(member.result.value))
          b.write(values.get(member), member.result, values.locate(member));
        else if (member.result.value.use_empty())
          values.get(member);
      }
    };
    values.moveTo(0, 1);
    b.ifBelow(thread, 1, threads, [&] { finish(/*wide=*/false); });
    int64_t lanes =
        chooseLanes(Span::folded(widest), kLoadBytes / sizeof(float));
    Offset chunks = b.count(widest.columns) / lanes;
    b.forEach(0, countParts(chunks - thread, threads), [&](Offset turn) {
      values.moveTo((turn * threads + thread) * lanes, lanes);
      finish(/*wide=*/true);
    });
  });
  return {rows.shape.rows, threads};
}
