//===- Mutator.cpp - Changes text by words, not by bytes ------------------===//
//
// A changed byte nearly always stops at the lexer, far short of any verifier.
//
//===----------------------------------------------------------------------===//

#include "Targets.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

/// Numbers, words and single other characters.
static std::vector<StringRef> tokenize(StringRef text) {
  std::vector<StringRef> tokens;
  auto isWord = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  while (!text.empty()) {
    StringRef token = llvm::isDigit(text.front())
                          ? text.take_while(llvm::isDigit)
                          : text.take_while(isWord);
    tokens.push_back(token.empty() ? text.take_front() : token);
    text = text.drop_front(tokens.back().size());
  }
  return tokens;
}

static std::string makeNumber(std::minstd_rand &random) {
  uint64_t power = uint64_t(1) << random() % 64;
  switch (random() % 8) {
  case 0:
    return llvm::utostr(power);
  case 1:
    return llvm::utostr(power - 1);
  case 2:
    return "-" + llvm::utostr(power);
  case 3:
    return "1" + std::string(random() % 100, '0');
  case 4:
    return llvm::utostr(random() % 13);
  default:
    return llvm::utostr(uint64_t(random() % 4 ? 1 : 3) << random() % 9);
  }
}

static void mutateOnce(std::string &text, std::minstd_rand &random) {
  std::vector<StringRef> tokens = tokenize(text);
  auto pick = [&](int (*isKind)(int)) {
    auto ofKind = llvm::filter_to_vector(tokens, [&](StringRef token) {
      return isKind(static_cast<unsigned char>(token.front()));
    });
    return ofKind.empty() ? StringRef(text) : ofKind[random() % ofKind.size()];
  };
  auto replace = [&](StringRef part, const std::string &replacement) {
    text.replace(part.data() - text.data(), part.size(), replacement);
  };
  auto pickPhrase = [&] {
    StringRef rest = pick(isalpha);
    rest = StringRef(text).drop_front(rest.data() - text.data());
    const char *ends = random() % 4 ? random() % 2 ? ",\"\n" : "\"\n" : "\n";
    return rest.take_front(rest.find_first_of(ends));
  };

  switch (random() % 7) {
  case 0:
    return replace(pick(isdigit), makeNumber(random));
  case 1:
    return replace(pick(isalpha), pick(isalpha).str());
  case 2:
    return replace(pickPhrase(), pickPhrase().str());
  case 3: {
    StringRef phrase = pickPhrase();
    return replace(phrase, (phrase + ", " + pickPhrase()).str());
  }
  case 4:
  case 5: {
    StringRef phrase = pickPhrase();
    std::string operand = phrase.str();
    if (random() % 2)
      operand = "[" + operand + "]";
    return replace(phrase,
                   operand + " " + "/%=#"[random() % 4] + makeNumber(random));
  }
  default: {
    // Rules compare types, which then go on agreeing.
    std::string old = pick(isdigit).str(), number = makeNumber(random), changed;
    for (StringRef token : tokens)
      changed += token == old ? StringRef(number) : token;
    text = changed;
  }
  }
}

std::string logos::fuzz::mutateTokens(StringRef text,
                                      std::minstd_rand &random) {
  std::string mutated = text.str();
  do
    mutateOnce(mutated, random);
  while (random() % 4 == 0);
  return mutated;
}
