//===- Npy.cpp - NumPy's file format --------------------------------------===//
//
// A file is a magic string, a version, and a Python dict literal of `descr`,
// `fortran_order` and `shape`, followed by the elements. It is read in chunks,
// so that no conversion needs a second copy of the array.
//
//===----------------------------------------------------------------------===//

#include "logos/Support/Npy.h"

#include "logos/Support/Errors.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"

#include <cmath>
#include <cstring>
#include <tuple>

using namespace llvm;
using namespace logos;

constexpr StringLiteral kMagic = "\x93NUMPY";

namespace {
struct Header {
  std::string descr;
  /// NumPy's letter for the kind of element, such as 'f', and its bytes.
  char kind = 0;
  unsigned size = 0;
  bool bigEndian = false;
  bool fortranOrder = false;
  SmallVector<int64_t> shape;
};

/// Visits the row-major positions of an array in the order that a file has.
class Cursor {
public:
  explicit Cursor(const Header &header) {
    uint64_t stride = 1;
    for (uint64_t extent : reverse(header.shape)) {
      axes.push_back({extent, stride});
      stride *= extent;
    }
    if (header.fortranOrder)
      std::reverse(axes.begin(), axes.end());
  }

  uint64_t next() {
    uint64_t current = position;
    for (Axis &axis : axes) {
      position += axis.stride;
      if (++axis.index < axis.extent)
        break;
      position -= axis.extent * axis.stride;
      axis.index = 0;
    }
    return current;
  }

private:
  struct Axis {
    uint64_t extent, stride, index = 0;
  };
  /// Fastest first.
  SmallVector<Axis> axes;
  uint64_t position = 0;
};
} // namespace

/// Returns the kind of element that NumPy itself has for `element`, or else 'u'
/// for its raw bits.
static char getKind(const ElementType &element) {
  if (element.isBool())
    return 'b';
  if (element.isFloat())
    return element.name == "f16" || element.width >= 32 ? 'f' : 'u';
  return element.isPacked() || element.kind == ElementType::Kind::Unsigned
             ? 'u'
             : 'i';
}

static std::string getDescr(const ElementType &element) {
  unsigned size = element.getStorageBytes();
  return formatv("{0}{1}{2}", size == 1 ? '|' : '<', getKind(element), size);
}

static std::string formatShape(ArrayRef<int64_t> shape) {
  return formatv("({0:$[, ]}{1})", iterator_range(shape),
                 shape.size() == 1 ? "," : "");
}

/// Whether the file's bits are the array's, but for their order.
static bool hasSameBits(const Header &header, const ElementType &element) {
  if (header.size != element.getStorageBytes())
    return false;
  if (header.kind == getKind(element))
    return true;
  // ml_dtypes saves its types as void, except that float8_e5m2 is 'f1'.
  if (element.isFloat())
    return getKind(element) == 'u' &&
           (header.kind == 'V' ||
            (header.kind == 'f' && element.name == "f8E5M2"));
  bool signUnstated =
      element.isPacked() || element.kind == ElementType::Kind::Signless;
  return !element.isBool() && signUnstated &&
         (header.kind == 'u' || header.kind == 'i');
}

/// Whether the file has NumPy's default type for the kind of `element`.
static bool canNarrow(const Header &header, const ElementType &element) {
  return header.size == 8 && header.kind == (element.isFloat() ? 'f' : 'i');
}

/// Returns what follows `'key':` in a dict literal.
static StringRef findValue(StringRef dict, StringRef key) {
  for (char quote : {'\'', '"'}) {
    StringRef rest =
        dict.split((Twine(quote) + key + Twine(quote)).str()).second.ltrim();
    if (rest.consume_front(":"))
      return rest.ltrim();
  }
  return "";
}

static std::optional<Header> parseHeader(StringRef dict) {
  Header header;
  StringRef descr = findValue(dict, "descr");
  if (!descr.starts_with("'") && !descr.starts_with("\""))
    return std::nullopt;
  descr = descr.drop_front().split(descr.front()).first;
  header.descr = descr;
  header.bigEndian = descr.starts_with(">");
  descr = descr.ltrim("<>|=");
  if (!descr.empty() && to_integer(descr.drop_front(), header.size, 10))
    header.kind = descr.front();

  StringRef order = findValue(dict, "fortran_order");
  header.fortranOrder = order.starts_with("True");
  StringRef shape = findValue(dict, "shape");
  if ((!header.fortranOrder && !order.starts_with("False")) ||
      !shape.consume_front("("))
    return std::nullopt;
  while (!(shape = shape.ltrim(", L")).starts_with(")"))
    if (shape.starts_with("-") ||
        shape.consumeInteger(10, header.shape.emplace_back()))
      return std::nullopt;
  return header;
}

static Error readExactly(sys::fs::file_t file, void *data, size_t size) {
  MutableArrayRef<char> rest(static_cast<char *>(data), size);
  while (!rest.empty()) {
    Expected<size_t> count = sys::fs::readNativeFile(file, rest);
    if (!count)
      return count.takeError();
    if (*count == 0)
      return createStringError("the file is truncated");
    rest = rest.drop_front(*count);
  }
  return Error::success();
}

/// Refuses a shape that the file is too short for, before anything is compiled
/// or allocated for it. The elements begin at `start`.
static Error checkLength(sys::fs::file_t file, const Header &header,
                         uint64_t start) {
  sys::fs::file_status status;
  if (sys::fs::status(file, status) || !sys::fs::is_regular_file(status))
    return Error::success();
  uint64_t needed = header.size, held = status.getSize() - start;
  for (uint64_t extent : header.shape)
    needed = SaturatingMultiply(needed, extent);
  if (needed <= held)
    return Error::success();
  return createStringError(formatv(
      "the file is truncated: '{0}' of shape {1} takes {2}{3} bytes, but {4} "
      "follow the header",
      header.descr, formatShape(header.shape),
      needed == UINT64_MAX ? "over " : "", needed, held));
}

static Expected<Header> readHeader(sys::fs::file_t file) {
  char start[kMagic.size() + 2];
  if (Error error = readExactly(file, start, sizeof(start)))
    return error;
  int version = static_cast<uint8_t>(start[kMagic.size()]);
  if (StringRef(start, 2) == "PK")
    return createStringError("not a .npy file, but an archive such as .npz; "
                             "save each array with numpy.save");
  if (StringRef(start, kMagic.size()) != kMagic)
    return createStringError("not a .npy file");
  if (version < 1 || version > 3)
    return createStringError("unknown .npy version %d", version);

  constexpr uint32_t kLongestHeader = 1 << 20;
  uint32_t length = 0;
  size_t lengthBytes = version == 1 ? 2 : 4;
  if (Error error = readExactly(file, &length, lengthBytes))
    return error;
  if (length > kLongestHeader)
    return createStringError("a header has at most %u bytes, not %u",
                             kLongestHeader, length);
  std::string dict(length, ' ');
  if (Error error = readExactly(file, dict.data(), length))
    return error;
  std::optional<Header> header = parseHeader(dict);
  if (!header)
    return createStringError("the header does not describe a plain array");
  if (Error error =
          checkLength(file, *header, sizeof(start) + lengthBytes + length))
    return error;
  return *header;
}

/// Narrows the `bits` of an f64 or i64, and sets `rounded` if its value moves.
static Expected<uint64_t> narrow(uint64_t bits, const ElementType &element,
                                 bool &rounded) {
  if (element.isFloat()) {
    auto value = bit_cast<double>(bits);
    bits = element.encode(value);
    rounded = rounded || (!std::isnan(value) && element.decode(bits) != value);
    return bits;
  }
  auto value = static_cast<int64_t>(bits);
  if (element.isBool() || element.kind == ElementType::Kind::Unsigned
          ? value >= 0 && isUIntN(element.width, bits)
          : isIntN(element.width, value))
    return bits;
  return createStringError("the value " + Twine(value) + " does not fit " +
                           element.name);
}

/// Sets the i4 at a row-major position, in an array that began as zeros.
static void setNibble(Array &array, uint64_t position, uint64_t bits) {
  uint64_t columns = array.type.shape.empty() ? 1 : array.type.shape.back();
  uint64_t nibble = position + position / columns * (columns % 2);
  array.buffer.data()[nibble / 2] |= (bits & 0xF) << (nibble % 2 * 4);
}

static Error readElements(sys::fs::file_t file, const Header &header,
                          Array &array, bool &rounded) {
  const ElementType &element = array.type.element;
  MutableArrayRef<uint8_t> bytes = array.buffer.bytes();
  bool sameBits = hasSameBits(header, element);
  if (sameBits && !header.fortranOrder && !header.bigEndian &&
      !element.isBool())
    return readExactly(file, bytes.data(), bytes.size());

  constexpr size_t kChunkElements = 8192;
  size_t size = element.getStorageBytes();
  bool packs = element.isPacked() && !sameBits;
  if (packs)
    fill(bytes, 0);
  std::vector<uint8_t> chunk;
  Cursor cursor(header);
  for (size_t left = packs ? array.type.getNumElements() : bytes.size() / size;
       left > 0; left -= chunk.size() / header.size) {
    chunk.resize(std::min(left, kChunkElements) * header.size);
    if (Error error = readExactly(file, chunk.data(), chunk.size()))
      return error;
    for (auto item = chunk.begin(); item != chunk.end(); item += header.size) {
      if (header.bigEndian)
        std::reverse(item, item + header.size);
      uint64_t bits = 0;
      std::memcpy(&bits, &*item, header.size);
      if (!sameBits) {
        if (Error error = narrow(bits, element, rounded).moveInto(bits))
          return error;
      } else if (element.isBool()) {
        bits = bits != 0;
      }
      if (packs)
        setNibble(array, cursor.next(), bits);
      else
        std::memcpy(&bytes[cursor.next() * size], &bits, size);
    }
  }
  return Error::success();
}

/// Calls `action` with the header, and the file at its first element.
static Error
openNpy(StringRef path,
        function_ref<Error(sys::fs::file_t, const Header &)> action) {
  auto read = [&]() -> Error {
    Expected<sys::fs::file_t> file = sys::fs::openNativeFileForRead(path);
    if (!file)
      return file.takeError();
    scope_exit close([&] { std::ignore = sys::fs::closeFile(*file); });
    Expected<Header> header = readHeader(*file);
    return header ? action(*file, *header) : header.takeError();
  };
  if (Error error = read())
    return makeError("{0}: {1}", path, toString(std::move(error)));
  return Error::success();
}

static Error checkType(const Header &header, const ArrayType &type) {
  if (hasSameBits(header, type.element)
          ? header.shape == type.getStorageShape()
          : canNarrow(header, type.element) && header.shape == type.shape)
    return Error::success();
  return createStringError(
      formatv("holds '{0}' of shape {1}, but {2} needs '{3}' of shape {4}",
              header.descr, formatShape(header.shape), type.str(),
              getDescr(type.element), formatShape(type.getStorageShape())));
}

Expected<std::vector<int64_t>> logos::readNpyShape(StringRef path,
                                                   bool *isWide) {
  std::vector<int64_t> shape;
  if (Error error = openNpy(path, [&](sys::fs::file_t, const Header &header) {
        append_range(shape, header.shape);
        if (isWide)
          *isWide = header.size > 1;
        return Error::success();
      }))
    return error;
  return shape;
}

Expected<Array> logos::readNpy(StringRef path, const ArrayType &type,
                               raw_ostream &notes) {
  Array array;
  bool rounded = false;
  auto read = [&](sys::fs::file_t file, const Header &header) -> Error {
    if (Error error = checkType(header, type))
      return error;
    if (Error error = Array::allocate(type).moveInto(array)) {
      consumeError(std::move(error));
      return createStringError(
          formatv("cannot allocate {0} bytes for it", type.getByteSize()));
    }
    return readElements(file, header, array, rounded);
  };
  if (Error error = openNpy(path, read))
    return error;
  if (rounded)
    notes << "note: " << path << ": rounded float64 to " << type.element.name
          << "\n";
  return array;
}

void logos::printNpy(raw_ostream &os, const Array &array) {
  constexpr size_t kAlignment = 64;
  constexpr size_t kPreamble = kMagic.size() + 4;
  std::string dict = "{'descr': '" + getDescr(array.type.element) +
                     "', 'fortran_order': False, 'shape': " +
                     formatShape(array.type.getStorageShape()) + ", }";
  dict.resize(alignTo(kPreamble + dict.size() + 1, kAlignment) - kPreamble,
              ' ');
  dict.back() = '\n';

  os << kMagic << '\1' << '\0';
  support::endian::write<uint16_t>(os, dict.size(), endianness::little);
  os << dict << toStringRef(array.buffer.bytes());
}
