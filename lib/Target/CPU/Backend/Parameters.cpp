//===- Parameters.cpp - What a header calls a program's arguments ---------===//

#include "Parameters.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace logos;

/// The keywords of C and C++, the macros in lower case that compilers and the
/// standard headers define, and the header's `communicator` and `packed`.
constexpr StringLiteral kReservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char class co_await co_return co_yield communicator compl complex concept "
    "const const_cast consteval constexpr constinit continue contract_assert "
    "decltype default delete do double dynamic_cast else enum errno explicit "
    "export extern false float for friend goto i386 if imaginary inline int "
    "linux long math_errhandling mutable namespace new noexcept noreturn not "
    "not_eq nullptr operator or or_eq packed private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static "
    "static_assert static_cast stderr stdin stdout struct switch template this "
    "thread_local throw true try typedef typeid typename typeof typeof_unqual "
    "union unix unsigned using virtual void volatile while xor xor_eq";

/// Its runs of letters and digits, joined by `_`. Capitals alone would be a
/// macro's.
static std::string makeIdentifier(StringRef name) {
  SmallVector<StringRef> words;
  while (!(name = name.drop_until(isAlnum)).empty()) {
    words.push_back(name.take_while(isAlnum));
    name = name.drop_front(words.back().size());
  }
  std::string joined = join(words, "_");
  return any_of(joined, isLower) ? joined : StringRef(joined).lower();
}

SmallVector<std::string> logos::nameParameters(const Program &program) {
  // The header's own names, and those of types.
  Regex generated("^(input|state|output)[0-9]+$|_dim[0-9]+$|"
                  "^(u?int[0-9]+|w?char[0-9]*)_t$");
  StringSet<> taken;
  taken.insert_range(split(kReservedWords, ' '));
  SmallVector<std::string> names;
  for (auto [index, type] : enumerate(program.getSignature().arguments)) {
    std::string name = makeIdentifier(program.getArgumentName(index)),
                position =
                    formatv("{0}{1}", type.isState ? "state" : "input", index);
    if (name.empty() || isDigit(name.front()) || name == position) {
      names.push_back(position);
      continue;
    }
    while (generated.match(name) || !taken.insert(name).second)
      name += formatv("_{0}", index);
    names.push_back(name);
  }
  return names;
}
