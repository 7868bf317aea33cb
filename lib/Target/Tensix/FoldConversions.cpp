//===- FoldConversions.cpp - Makers that write their reader's format ------===//
//
// The bits are those of a launch that converts, since that starts from the same
// words in Dst.
//
//===----------------------------------------------------------------------===//

#include "Residents.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using Supply = Surroundings::Supply;

namespace {
class ConversionFolder {
public:
  explicit ConversionFolder(Agenda &agenda) : agenda(agenda) {
    for (Agenda::Step &step : agenda.steps) {
      if (const auto *download = std::get_if<Agenda::Download>(&step.action))
        for (const Piece &piece : download->pieces)
          readers[piece.tensor].push_back(nullptr);
      auto *launch = std::get_if<Launch>(&step.action);
      for (size_t i = 0; launch && i < launch->parts.size(); ++i) {
        Launch::Part &part = launch->parts[i];
        if (part.output)
          makers[*part.output] = &part.workload;
        for (Input &input : part.inputs)
          for (const Piece &piece : input.pieces)
            readers[piece.tensor].push_back(&input);
      }
    }
  }

  void run() {
    SmallVector<bool> isFolded;
    for (Agenda::Step &step : agenda.steps) {
      auto *launch = std::get_if<Launch>(&step.action);
      isFolded.push_back(launch && fold(launch->parts.front()));
      if (launch && launch->parts[0].workload.kind == Workload::Kind::Matmul)
        noteMakers(launch->parts.front());
    }
    llvm::erase_if(agenda.steps, [&](const Agenda::Step &step) {
      return isFolded[&step - agenda.steps.data()];
    });
  }

private:
  /// The maker of all of `input`, if it could write `format` instead.
  Workload *findMaker(const Input &input, Format format) {
    if (input.pieces.size() != 1)
      return nullptr;
    TensorId tensor = input.pieces.front().tensor;
    Workload *maker = makers.lookup(tensor);
    // Only a whole tensor of block floats can be read, and its padding counts.
    bool fits = isBlockFloat(format)
                    ? !input.fit && input.type.getShape()[2] % kTileSide == 0 &&
                          input.type.getShape()[1] % kTileSide == 0
                    : input.fit != mover::kElements;
    return maker && fits && readers[tensor].size() == 1 &&
                   maker->canWrite(format)
               ? maker
               : nullptr;
  }

  bool fold(Launch::Part &conversion) {
    Format format = conversion.workload.result.type.getFormat();
    if (!conversion.workload.converts)
      return false;
    Input input = conversion.inputs.front();
    Workload *maker = findMaker(input, format);
    auto isViewed = [](const Input *reader) { return !reader || reader->fit; };
    if (!maker || llvm::any_of(readers[*conversion.output], isViewed))
      return false;
    maker->write(format);
    input.type = input.type.withFormat(format);
    input.pieces.front().type = maker->result.type;
    for (Input *reader : readers[*conversion.output])
      *reader = input;
    return true;
  }

  void noteMakers(const Launch::Part &product) {
    Surroundings &around = agenda.surroundings[product.workload.plan->anchor];
    for (auto [input, source] : llvm::zip_equal(product.inputs, around.sources))
      if (source.supply == Supply::Converted && findMaker(input, Format::BF16))
        source.supply = findMaker(input, Format::Bfp8B)
                            ? Supply::ConvertedByMaker
                            : Supply::RoundedByMaker;
  }

  Agenda &agenda;
  DenseMap<TensorId, Workload *> makers;
  /// Null stands for the host.
  DenseMap<TensorId, SmallVector<Input *, 1>> readers;
};
} // namespace

void tensix::foldConversions(Agenda &agenda) { ConversionFolder(agenda).run(); }
