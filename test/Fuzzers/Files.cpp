//===- Files.cpp - .npy files, and ledgers with their knobs ---------------===//

#include "../../lib/Tuning/LedgerReader.h"
#include "Targets.h"

#include "logos/Support/Npy.h"

#include "llvm/ADT/StringExtras.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace logos;
using llvm::StringRef;
using logos::fuzz::require;

/// Returns the path of a file in memory, which holds `bytes` until the next
/// call.
static std::string asFile(StringRef bytes) {
  static int file = memfd_create("input", 0);
  require(pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes) &&
              ftruncate(file, std::ssize(bytes)) == 0,
          "the input can be saved");
  return "/proc/self/fd/" + std::to_string(file);
}

static std::vector<ElementType> listElementTypes() {
  using enum ElementType::Kind;
  using llvm::APFloat;
  return {{Signless, 1, nullptr, "i1"},
          {Signless, 4, nullptr, "i4"},
          {Unsigned, 4, nullptr, "ui4"},
          {Signless, 8, nullptr, "i8"},
          {Unsigned, 8, nullptr, "ui8"},
          {Signed, 16, nullptr, "si16"},
          {Signless, 32, nullptr, "i32"},
          {Unsigned, 64, nullptr, "ui64"},
          {Float, 8, &APFloat::Float8E4M3FN(), "f8E4M3FN"},
          {Float, 8, &APFloat::Float8E5M2(), "f8E5M2"},
          {Float, 16, &APFloat::BFloat(), "bf16"},
          {Float, 16, &APFloat::IEEEhalf(), "f16"},
          {Float, 32, &APFloat::IEEEsingle(), "f32"},
          {Float, 64, &APFloat::IEEEdouble(), "f64"}};
}

void fuzz::checkNpy(StringRef input) {
  std::string path = asFile(input);
  // As logos-run does for a `?`, the file's own shape is believed.
  std::vector<int64_t> shape =
      llvm::expectedToOptional(readNpyShape(path)).value_or(std::vector{2L});
  require(llvm::all_of(shape, [](int64_t extent) { return extent >= 0; }),
          "no extent is negative");
  static const std::vector<ElementType> elements = listElementTypes();
  for (const ElementType &element : elements) {
    logos::ArrayType type{element, llvm::to_vector(shape)};
    std::optional<Array> array =
        llvm::expectedToOptional(readNpy(path, type, llvm::nulls()));
    if (!array)
      continue;
    require(array->buffer.bytes().size() < input.size(),
            "the elements come from the file");
    require(!element.isBool() ||
                llvm::all_of(array->buffer.bytes(),
                             [](uint8_t byte) { return byte <= 1; }),
            "an i1 is 0 or 1");
  }
}

/// The line and the fields of each row, or nothing for a refused ledger.
static std::vector<std::pair<uint64_t, llvm::json::Object>>
readRows(StringRef text) {
  std::vector<std::pair<uint64_t, llvm::json::Object>> rows;
  auto runs = llvm::expectedToOptional(readLedger(asFile(text), llvm::nulls()));
  for (RecordedRun &run :
       std::move(runs).value_or(std::vector<RecordedRun>())) {
    require(run.agreesOn("output-sha256", run.outputHash),
            "a run agrees with its first row");
    require(run.options.contractions.size() <= run.records.size(),
            "each contraction has a row");
    for (RecordedRun::Record &row : run.records)
      rows.emplace_back(row.line, std::move(row.fields));
  }
  return rows;
}

void fuzz::checkLedger(StringRef input) {
  constexpr StringRef kByteOrderMark = "\xEF\xBB\xBF";
  std::string saved = llvm::join(llvm::split(input, '\n'), "\r\n");
  if (!input.starts_with(kByteOrderMark))
    saved.insert(0, kByteOrderMark);
  require(readRows(input) == readRows(saved),
          "CRLF and a byte-order mark change no row");
}
