//===- Syntax.cpp - Parsing and printing mappings -------------------------===//

#include "logos/Mapping/Mapping.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace logos;
using llvm::Expected;
using llvm::StringRef;

/// Those of its groups too.
static size_t countDigits(const Mapping &mapping) {
  size_t count = mapping.digits().size();
  for (const Digit &digit : mapping.digits())
    if (digit.axis.group)
      count += countDigits(*digit.axis.group);
  return count;
}

static bool cutsWindow(const Digit &digit) {
  return digit.axis.window ? digit.count() != digit.axis.size
                           : digit.axis.group && digit.axis.group->hasWindow();
}

namespace {
/// Recursive descent over
///   list := term ("," term)*
///   term := atom (("/" | "%" | "=" | pad) integer)*
///   pad  := "#" | "#{0}" | "#{*}" | "#{!}"
///   atom := axis | "1" | "[" list "]" | "(" list ")"
///         | "$(" term ":" integer ("," term ":" integer)* ")"
class Parser {
public:
  Parser(StringRef text, llvm::ArrayRef<Axis> axes)
      : text(text), rest(text), axes(axes) {}

  Expected<Mapping> parseAll() {
    if (text.size() > kMaxLength)
      return fail(llvm::formatv("a mapping has at most {0} characters, not {1}",
                                kMaxLength, text.size()));
    Expected<Mapping> mapping = parseList();
    if (mapping && !rest.ltrim().empty())
      return expected("',', '/', '%', '=' or '#'");
    return mapping;
  }

  /// What has been read, evenly spaced.
  std::string spelling;

private:
  /// These bound every recursion over a mapping, and the time of every step.
  static constexpr size_t kMaxLength = 2048, kMaxDepth = 64, kMaxDigits = 64;
  static constexpr int kMaxSizeBits = 256;

  static Expected<Mapping> checkLimits(Mapping mapping) {
    if (size_t count = countDigits(mapping); count > kMaxDigits)
      return fail(llvm::formatv("a mapping has at most {0} digits, not {1}",
                                kMaxDigits, count));
    static const Count maxSize(
        llvm::APInt::getOneBitSet(kMaxSizeBits + 2, kMaxSizeBits));
    if (Count size = mapping.size(); size > maxSize)
      return fail(
          llvm::formatv("a mapping has at most 2^{0} positions, not {1}",
                        kMaxSizeBits, toString(size)));
    return mapping;
  }

  Expected<Mapping> parseList() {
    llvm::SmallVector<Mapping, 0> terms;
    do {
      Expected<Mapping> term = parseTerm();
      if (!term)
        return term;
      terms.push_back(std::move(*term));
    } while (consume(",", ", "));
    return checkLimits(Mapping::join(terms));
  }

  Expected<Mapping> parseTerm() {
    size_t start = spelling.size();
    Expected<Mapping> term = parseAtom();
    while (term) {
      rest = rest.ltrim();
      if (rest.empty() || !StringRef("/%=#").contains(rest.front()))
        break;
      char op = rest.front();
      rest = rest.drop_front().ltrim();
      // No padding enters a result, so its kinds differ only in their spelling.
      StringRef kind =
          rest.take_front(op == '#' && rest.starts_with("{") ? 3 : 0);
      if (!llvm::is_contained<StringRef>({"", "{0}", "{*}", "{!}"}, kind))
        return expected("'{0}', '{*}' or '{!}'");
      rest = rest.drop_front(kind.size());
      Expected<Count> n = parseInteger();
      if (!n)
        return n.takeError();
      term = apply(*term, op, *n, StringRef(spelling).drop_front(start));
      spelling += llvm::formatv(" {0}{1} {2}", op, kind, toString(*n));
    }
    return term;
  }

  Expected<Count> parseInteger() {
    rest = rest.ltrim();
    StringRef literal = rest.take_while(llvm::isDigit);
    llvm::APInt value;
    if (literal.getAsInteger(10, value) || value.isZero())
      return expected("a positive integer");
    rest = rest.drop_front(literal.size());
    if (value.getActiveBits() < 64)
      return Count(int64_t(value.getZExtValue()));
    return Count(value.zextOrTrunc(value.getActiveBits() + 64));
  }

  Expected<Mapping> parseWindow() {
    std::vector<StridedRun> runs;
    llvm::SmallVector<std::string> names;
    Count size(1);
    do {
      Expected<Mapping> term = parseTerm();
      if (!term)
        return term;
      if (!consume(":", ":"))
        return expected("':' and a stride");
      Expected<Count> stride = parseInteger();
      if (!stride)
        return stride.takeError();
      spelling += toString(*stride);
      names.push_back(
          llvm::formatv("[{0}]:{1}", term->str(), toString(*stride)));
      if (term->digits().size() < 2)
        names.back() = term->str() + ":" + toString(*stride);
      size += (term->size() - 1) * *stride;
      if (size > kMaxAxisSize)
        return fail("a window has at most 2^56 positions");
      std::optional<llvm::SmallVector<StridedRun>> own = term->strides();
      if (!own)
        return fail("'" + term->str() +
                    "' is cut between digits, so a window cannot hold it");
      for (const StridedRun &run : *own)
        runs.push_back({run, run.stride * int64_t(*stride)});
    } while (consume(",", ", "));
    Expected<Mapping> digits =
        checkLimits(Mapping::of(llvm::to_vector_of<Run>(runs)));
    if (!digits)
      return digits;
    return Mapping(
        Axis{"$(" + llvm::join(names, ", ") + ")", int64_t(size),
             std::make_shared<const Mapping>(std::move(*digits)),
             std::make_shared<const std::vector<StridedRun>>(std::move(runs))});
  }

  static Expected<Mapping> apply(const Mapping &operand, char op,
                                 const Count &n, StringRef name) {
    auto refuse = [&](StringRef problem, StringRef advice) {
      return fail(llvm::formatv("'{0}' has {1} positions, {2} {3}; {4}", name,
                                toString(operand.size()), problem, toString(n),
                                advice));
    };
    if ((op == '/' || op == '%') && !operand.isDivisibleBy(n))
      return refuse("which is no multiple of", "pad it first with '#'");
    if (op == '=' && n > operand.size())
      return refuse("fewer than", "'=' keeps a prefix and '#' pads");
    if (op == '#' && n < operand.size())
      return refuse("more than", "'#' pads and '=' keeps a prefix");

    Mapping result = op == '/'   ? operand / n
                     : op == '%' ? operand % n
                                 : operand.resize(n);
    if (llvm::any_of(result.digits(), cutsWindow))
      return refuse("and a window that would be cut at",
                    "cut the terms within the window instead");
    for (const Digit &digit : result.digits())
      if (digit.axis.group && digit.axis.group->size() > kMaxAxisSize)
        return refuse("too many to cut between its digits at",
                      "pad or cut one of its terms instead");
    return checkLimits(std::move(result));
  }

  Expected<Mapping> parseAtom() {
    for (auto [open, close] :
         {std::pair<StringRef, StringRef>("[", "]"), {"(", ")"}, {"$(", ")"}}) {
      if (!consume(open, open))
        continue;
      if (++depth > kMaxDepth)
        return fail(llvm::formatv("brackets nest at most {0} deep, but the one "
                                  "at column {1} is number {2}",
                                  kMaxDepth, text.size() - rest.size(), depth));
      Expected<Mapping> list = open == "$(" ? parseWindow() : parseList();
      --depth;
      if (list && !consume(close, close))
        return expected(llvm::Twine("'") + close + "'");
      return list;
    }
    StringRef word =
        rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    if (word.empty() || (llvm::isDigit(word.front()) && word != "1"))
      return expected("an axis, '1', '[' or '('");
    consume(word, word);
    if (word == "1")
      return Mapping();
    for (const Axis &axis : axes)
      if (axis.name == word)
        return Mapping(axis);
    std::string known = llvm::join(
        llvm::map_range(axes, [](const Axis &axis) { return axis.name; }),
        ", ");
    return fail("unknown axis '" + word + "'; " +
                (axes.empty() ? "none is declared" : "declared are " + known));
  }

  bool consume(StringRef token, StringRef printed) {
    rest = rest.ltrim();
    if (!rest.consume_front(token))
      return false;
    spelling += printed;
    return true;
  }

  llvm::Error expected(const llvm::Twine &what) const {
    return fail("expected " + what + " at column " +
                llvm::Twine(text.size() - rest.ltrim().size() + 1));
  }

  static llvm::Error fail(const llvm::Twine &message) {
    return llvm::createStringError(message);
  }

  StringRef text, rest;
  llvm::ArrayRef<Axis> axes;
  size_t depth = 0;
};
} // namespace

Expected<Mapping> Mapping::parse(StringRef text, llvm::ArrayRef<Axis> axes) {
  Parser parser(text, axes);
  Expected<Mapping> mapping = parser.parseAll();
  if (mapping)
    mapping->spelling = std::move(parser.spelling);
  return mapping;
}

std::string Run::str() const {
  if (count() == 1)
    return "1";
  std::string text = axis.name;
  int64_t size = axis.size;
  auto apply = [&](StringRef op, int64_t n) {
    text += llvm::formatv(" {0} {1}", op, n);
    size = op == "/" ? size / n : n;
  };
  if (endsMidBlock() || (!reachesAxisEnd() && size % step != 0))
    apply("=", end);
  if (size % step != 0)
    apply("#", count() * step);
  if (step != 1)
    apply("/", step);
  if (size != count())
    apply(size % count() == 0 ? "%" : "=", count());
  return text;
}

std::string Mapping::str() const {
  if (!spelling.empty())
    return spelling;
  if (normalForm.empty())
    return "1";
  auto print = [](const Digit &digit) {
    return digit.extent == digit.count()
               ? digit.str()
               : digit.str() + " # " + toString(digit.extent);
  };
  return llvm::join(llvm::map_range(normalForm, print), ", ");
}

std::string logos::toString(const Count &count) {
  return llvm::to_string(count);
}

std::string logos::toString(const std::optional<Index> &index) {
  if (!index)
    return "padding";
  auto print = [](const Index::value_type &entry) {
    return entry.first + " = " + std::to_string(entry.second);
  };
  return "{" + llvm::join(llvm::map_range(*index, print), ", ") + "}";
}
