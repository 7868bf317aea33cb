//===- Definitions.cpp - Keeps one of each set of equal definitions -------===//

#include "logos/Transforms/Definitions.h"

#include "mlir/IR/SymbolTable.h"

using namespace mlir;

static DictionaryAttr getAttrsButName(Operation *definition) {
  NamedAttrList attrs(definition->getAttrDictionary());
  attrs.erase(SymbolTable::getSymbolAttrName());
  return attrs.getDictionary(definition->getContext());
}

static llvm::hash_code hashBody(Region &body) {
  llvm::hash_code hash = llvm::hash_combine_range(body.getArgumentTypes());
  body.walk([&](Operation *op) {
    hash =
        llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                     op, OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::IgnoreLocations));
  });
  return hash;
}

Operation *logos::DefinitionSet::internOperation(Operation *definition) {
  DictionaryAttr attrs = getAttrsButName(definition);
  Region &body = definition->getRegion(0);
  auto &bucket = buckets[llvm::hash_combine(attrs, hashBody(body))];
  for (Operation *known : bucket)
    if (getAttrsButName(known) == attrs &&
        OperationEquivalence::isRegionEquivalentTo(
            &known->getRegion(0), &body, OperationEquivalence::IgnoreLocations))
      return known;
  ++count;
  return bucket.emplace_back(definition);
}
