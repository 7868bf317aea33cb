//===- Image.cpp - A compiled program as bytes ----------------------------===//

#include "logos/Driver/Image.h"

#include "logos/Driver/Backend.h"
#include "logos/Support/Cores.h"
#include "logos/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/TargetParser/Host.h"

#include <link.h>

using namespace llvm;
using namespace logos;

void ImageWriter::append(StringRef more) {
  if (bytes && bytes->size() + more.size() > limit)
    bytes.reset();
  if (bytes)
    bytes->append(more);
}

void ImageWriter::writeNumber(int64_t number) {
  char word[sizeof(number)];
  support::endian::write64le(word, number);
  append({word, sizeof(word)});
}

/// Texts start on a cache line of the image, since code reads constants there.
constexpr uint64_t kTextAlignment = 64;

void ImageWriter::writeText(StringRef text) {
  writeNumber(text.size());
  size_t gap =
      bytes ? -(bytes->size() + sizeof(int64_t)) % kTextAlignment : size_t(0);
  writeNumber(gap);
  append(std::string(gap, '\0'));
  append(text);
}

int64_t ImageReader::readNumber() {
  intact &= rest.size() >= sizeof(int64_t);
  if (!intact)
    return 0;
  int64_t number = support::endian::read64le(rest.data());
  rest = rest.drop_front(sizeof(number));
  return number;
}

size_t ImageReader::readCount() {
  uint64_t count = readNumber();
  intact &= count <= rest.size();
  return intact ? count : 0;
}

StringRef ImageReader::readText() {
  size_t size = readCount(), gap = readCount();
  intact &= gap + size <= rest.size();
  StringRef text = intact ? rest.substr(gap, size) : "";
  rest = rest.substr(gap + size);
  return text;
}

SmallVector<int64_t> ImageReader::readNumbers() {
  SmallVector<int64_t> numbers(readCount());
  for (int64_t &number : numbers)
    number = readNumber();
  return numbers;
}

/// The notes of the binary that holds this code, among which the linker has put
/// a hash of it.
static std::string findBuildNotes() {
  std::string notes;
  auto visit = [](dl_phdr_info *binary, size_t, void *found) -> int {
    ArrayRef segments(binary->dlpi_phdr, binary->dlpi_phnum);
    uintptr_t here =
        reinterpret_cast<uintptr_t>(&findBuildNotes) - binary->dlpi_addr;
    if (none_of(segments, [&](const auto &segment) {
          return segment.p_type == PT_LOAD &&
                 here - segment.p_vaddr < segment.p_memsz;
        }))
      return 0;
    for (const auto &segment : segments)
      if (segment.p_type == PT_NOTE)
        static_cast<std::string *>(found)->append(
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            reinterpret_cast<const char *>(binary->dlpi_addr + segment.p_vaddr),
            segment.p_memsz);
    return 1;
  };
  dl_iterate_phdr(visit, &notes);
  return notes;
}

/// All that must be the same for an image to serve, but for its threads.
static std::string spellConditions(const CompileOptions &options) {
  const Backend &backend = getBackend(options.target);
  std::string text;
  raw_string_ostream os(text);
  os << LOGOS_VERSION << ' ' << toHex(findBuildNotes()) << ' '
     << sys::getProcessTriple() << ' ' << backend.info.name << ' '
     << options.arch.value_or("") << ' ' << backend.describeHost(options);
  printKnobs(os, options.knobs);
  for (unsigned index : options.stationary) {
    auto narrow = options.narrowFloats.find(index);
    os << ' ' << index << ':'
       << (narrow == options.narrowFloats.end() ? 0 : int(narrow->second));
  }
  return text;
}

static void writeTypes(ArrayRef<logos::ArrayType> types, ImageWriter &writer) {
  writer.writeNumber(types.size());
  for (const logos::ArrayType &type : types) {
    const ElementType &element = type.element;
    writer.writeText(element.name);
    writer.writeNumber(int(element.kind));
    writer.writeNumber(element.width);
    writer.writeNumber(
        element.semantics ? APFloat::SemanticsToEnum(*element.semantics) : 0);
    writer.writeNumbers(type.shape);
    writer.writeNumbers(type.bounds);
    writer.writeNumber(type.writable);
    writer.writeNumber(type.isState);
  }
}

static std::vector<logos::ArrayType> readImageTypes(ImageReader &reader) {
  std::vector<logos::ArrayType> types(reader.readCount());
  for (logos::ArrayType &type : types) {
    ElementType &element = type.element;
    element.name = reader.readText();
    element.kind = ElementType::Kind(reader.readNumber());
    element.width = reader.readNumber();
    uint64_t semantics = reader.readNumber();
    reader.intact &= semantics <= APFloat::S_MaxSemantics;
    if (reader.intact && element.isFloat())
      element.semantics =
          &APFloat::EnumToSemantics(APFloat::Semantics(semantics));
    type.shape = reader.readNumbers();
    type.bounds = reader.readNumbers();
    type.writable = reader.readNumber();
    type.isState = reader.readNumber();
  }
  return types;
}

bool logos::writeImage(const CompiledProgram &compiled,
                       const CompileOptions &options, ImageWriter &writer) {
  writer.writeText(spellConditions(options));
  writer.writeNumber(options.threads);
  writeTypes(compiled.signature.arguments, writer);
  writeTypes(compiled.signature.results, writer);
  writer.writeText(compiled.description.plans);
  writer.writeText(compiled.description.remarks);
  return compiled.artifact->write(writer);
}

std::optional<CompiledProgram> logos::readImage(StringRef image,
                                                const CompileOptions &options) {
  ImageReader reader(image);
  if (reader.readText() != spellConditions(options))
    return std::nullopt;
  // A kernel that runs takes no more threads than there are cores.
  const Backend &backend = getBackend(options.target);
  int64_t threads = reader.readNumber(), cores = countAllowedCores();
  if (backend.info.hasThreads &&
      std::min(threads, cores) != std::min(options.threads, cores))
    return std::nullopt;
  CompiledProgram compiled;
  compiled.signature.arguments = readImageTypes(reader);
  compiled.signature.results = readImageTypes(reader);
  compiled.description.plans = reader.readText();
  compiled.description.remarks = reader.readText();
  compiled.artifact = backend.readArtifact(reader);
  if (!compiled.artifact || !reader.intact)
    return std::nullopt;
  return compiled;
}
