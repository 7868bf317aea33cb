//===- Residents.cpp - Which values are on the device, and how ------------===//

#include "Residents.h"

#include "logos/Target/Tensix/CycleModel.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// A view's table lies in the few kilobytes of a reader's own memory.
constexpr size_t kMostViewedPieces = 4, kLongestPath = 5;
/// A longer chain of inserts goes on in the host's copy.
constexpr size_t kMostPieces = 64;

void Residents::launch(Launch &launch, ArrayRef<bool> writes) {
  bool isEarly = true;
  for (const Input *input : launch.listInputs())
    for (const Piece &piece : input->pieces)
      isEarly &= tensors[piece.tensor].isEarly;
  for (auto [part, isWritten] : llvm::zip_equal(launch.parts, writes)) {
    if (!isWritten)
      continue;
    part.output = tensors.size();
    tensors.push_back({isEarly});
  }
  steps.push_back({current->anchor, isEarly, launch});
}

Input Residents::upload(const TiledTensor &wanted) {
  TensorId tensor = tensors.size();
  bool isEarly = !wanted.value || early.contains(wanted.value);
  tensors.push_back({isEarly, /*isPaddedWithZeros=*/true});
  steps.push_back({current->anchor, isEarly, Agenda::Upload{wanted, tensor}});
  return Input::of(tensor, wanted.type);
}

Input Residents::rewrite(const Input &input, Format format) {
  Launch copy{{{Workload::rewrite(*current, input.type, format), {input}}}};
  launch(copy, true);
  tensors.back().isPaddedWithZeros =
      input.fit || tensors[input.pieces.front().tensor].isPaddedWithZeros;
  return Input::of(tensors.size() - 1, input.type.withFormat(format));
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

Residents::Resident *Residents::findResident(Value value) {
  auto found = value ? residents.find(stripReshapes(value)) : residents.end();
  return found == residents.end() ? nullptr : &found->second;
}

static bool holdsOnlyZeros(Value tensor) {
  TypedAttr constant = getUniformConstant(tensor);
  return stripReshapes(tensor).getDefiningOp<tensor::EmptyOp>() ||
         (constant && matchPattern(constant, m_PosZeroFloat()));
}

void Residents::write(const Plan &plan, Value value, ArrayRef<Piece> pieces) {
  Resident made{.plan = &plan, .isWhole = plan.writesAll()};
  Value old = made.isWhole ? nullptr : plan.destination;
  const Resident *before = findResident(old);
  if (before && before->pieces.size() < kMostPieces &&
      (!before->base || before->base.getType() == old.getType())) {
    made.pieces = before->pieces;
    made.base = before->base;
    made.isWhole = before->isWhole;
  } else if (old && !holdsOnlyZeros(old)) {
    download(old);
    made.base = old;
  }
  llvm::append_range(made.pieces, pieces);
  residents[value] = std::move(made);
}

void Residents::move(const Workload &workload, Value value) {
  const Plan &plan = *workload.plan;
  Input input = supply(workload.inputs.front(), /*needsZeros=*/false);
  // A view's zeros would not cover what the destination has there.
  const Resident *source = findResident(plan.input.value);
  auto isLong = [](const Piece &piece) {
    return piece.path.size() >= kLongestPath;
  };
  if (input.fit && (llvm::any_of(input.pieces, isLong) ||
                    (plan.destination && !source->isWhole && !source->base)))
    input = rewrite(input, input.type.getFormat());
  for (Piece &piece : input.pieces)
    piece.path.insert(piece.path.begin(), workload.result.view);
  write(plan, value, input.pieces);
}

void Residents::download(Value value) {
  Resident *resident = findResident(value);
  if (!resident || std::exchange(resident->isDownloaded, true))
    return;
  llvm::SaveAndRestore atMaker(current, resident->plan);
  Agenda::Download download{stripReshapes(value), resident->base};
  ArrayRef<Piece> rest = resident->pieces;
  while (!rest.empty()) {
    // The pieces that one move has viewed are stored by a launch first.
    const sim::Strided &place = rest.front().path.front();
    ArrayRef<Piece> moved = rest.take_while([&](const Piece &piece) {
      return piece.path.size() > 1 && piece.path.front() == place;
    });
    if (moved.empty()) {
      download.pieces.push_back(rest.consume_front());
      continue;
    }
    rest = rest.drop_front(moved.size());
    SmallVector<Piece> pieces(moved);
    for (Piece &piece : pieces)
      piece.path.front() = sim::Strided::of(place.countElements());
    TiledTensor wanted = TiledTensor::ofRows(
        place.sizes, moved.front().type.getFormat(), value.getContext());
    Input stored =
        rewrite(view(wanted, pieces, false), wanted.type.getFormat());
    download.pieces.push_back({stored.pieces[0].tensor, stored.type, {place}});
  }
  steps.push_back({current->anchor, early.contains(download.value), download});
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

ArrayRef<Piece> Residents::getPieces(Value value) const {
  auto found = value ? residents.find(stripReshapes(value)) : residents.end();
  return found == residents.end() ? ArrayRef<Piece>() : found->second.pieces;
}

Input Residents::view(const TiledTensor &wanted, ArrayRef<Piece> pieces,
                      bool needsZeros) {
  const Piece &first = pieces.front();
  Input input{wanted.type.withFormat(first.type.getFormat())};
  if (pieces.size() == 1 && first.type == input.type &&
      first.path == std::vector{wanted.view} &&
      (!needsZeros || tensors[first.tensor].isPaddedWithZeros))
    return Input::of(first.tensor, first.type);

  for (const Piece &piece : pieces) {
    input.pieces.push_back({0, piece.type, {wanted.view}});
    llvm::append_range(input.pieces.back().path, piece.path);
  }
  auto known = llvm::find_if(surveyed, [&](const Input &other) {
    return other.type == input.type && other.pieces == input.pieces;
  });
  if (known != surveyed.end()) {
    input = *known;
  } else {
    auto layouts = llvm::map_to_vector(input.pieces, [](const Piece &piece) {
      return sim::ViewPiece{piece.type.getLayout(), piece.path};
    });
    sim::ViewTable table(input.type.getLayout(), layouts);
    input.fit = table.getFit();
    input.cycles = CycleModel::countViewCycles(table, input.type.getLayout());
    surveyed.push_back(input);
  }
  for (auto [viewed, piece] : llvm::zip_equal(input.pieces, pieces))
    viewed.tensor = piece.tensor;
  return input;
}

ArrayRef<Piece> Residents::makeReadable(Value value, Resident &resident) {
  SmallVector<Piece, 1> &pieces = resident.readable;
  if (!pieces.empty())
    return pieces;
  pieces = resident.pieces;
  if (!resident.base && pieces.size() <= kMostViewedPieces)
    return pieces;
  TiledTensor whole =
      TiledTensor::ofRows(cast<ShapedType>(value.getType()).getShape(),
                          pieces.front().type.getFormat(), value.getContext());
  auto prepend = [&](const Input &input) {
    pieces.insert(pieces.begin(),
                  {input.pieces.front().tensor, input.type, {whole.view}});
  };
  if ((whole.value = resident.base))
    prepend(upload(whole));
  while (pieces.size() > kMostViewedPieces) {
    Input merged = rewrite(
        view(whole, ArrayRef(pieces).take_front(kMostViewedPieces), false),
        whole.type.getFormat());
    pieces.erase(pieces.begin(), pieces.begin() + kMostViewedPieces);
    prepend(merged);
  }
  return pieces;
}

std::optional<Input> Residents::find(const TiledTensor &wanted,
                                     bool needsZeros) {
  Resident *resident = findResident(wanted.value);
  // Only the host converts a sign and a magnitude.
  if (!resident || !wanted.view.isSmall() ||
      !sim::isViewable(wanted.type.getLayout()))
    return std::nullopt;
  for (const Piece &piece : resident->pieces)
    if (!sim::isViewable(piece.type.getLayout()) ||
        !piece.path.front().isSmall() || !piece.path.front().isNested() ||
        (isInteger(piece.type.getFormat()) &&
         piece.type.getFormat() != wanted.type.getFormat()))
      return std::nullopt;
  // The columns that share an exponent must not include another's padding.
  sim::TensorType type = wanted.type.getLayout();
  needsZeros |= sim::isBlockFloat(type.format) && type.columns % kTileSide != 0;
  return view(wanted, makeReadable(wanted.value, *resident), needsZeros);
}

Input Residents::supply(const TiledTensor &wanted, bool needsZeros) {
  std::optional<Input> found = find(wanted, needsZeros);
  Format format = wanted.type.getFormat();
  if (found && found->type.getFormat() == format)
    return *found;
  auto [known, isNew] = supplied.try_emplace(
      {wanted.value ? stripReshapes(wanted.value).getAsOpaquePointer()
                    : wanted.constant.getAsOpaquePointer(),
       wanted.type.getAsOpaquePointer(), wanted.view.offset, wanted.view.sizes,
       wanted.view.strides, found && needsZeros});
  if (isNew && !found)
    download(wanted.value);
  if (isNew)
    known->second = found ? rewrite(*found, format) : upload(wanted);
  return known->second;
}
