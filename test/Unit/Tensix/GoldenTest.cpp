//===- GoldenTest.cpp - Every bit, against Tenstorrent's simulator --------===//

#include "Lowered.h"
#include "logos/Driver/Kernel.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "gtest/gtest.h"

using namespace logos;
using namespace logos::test;
namespace sim = tensix::sim;
using llvm::StringRef;

static std::string readGolden(StringRef name) {
  auto file = llvm::MemoryBuffer::getFile(
      llvm::sys::path::parent_path(__FILE__) + "/Inputs/golden/" + name);
  return file ? (*file)->getBuffer().str() : "";
}

/// The elements of a `.npy` file, after its header.
static std::string readElements(StringRef name) {
  std::string file = readGolden(name);
  return file.substr(10 + llvm::support::endian::read16le(&file.at(8)));
}

namespace {
/// A row of the manifest, on one chip.
struct GoldenCase {
  const llvm::json::Object &row;
  StringRef chip;

  std::string get(StringRef key) const { return row.getString(key)->str(); }
  sim::Format getFormat(StringRef key) const {
    return tensix::toSim(*tensix::symbolizeFormat(get(key)));
  }
  std::string input(StringRef role) const {
    return readElements(*row.getObject("inputs")->getString(role));
  }

  void expect(const std::string &found) const {
    std::string wanted =
        readElements(get("expect"))
            .substr(*row.getInteger("index") * found.size(), found.size());
    EXPECT_TRUE(!found.empty() && found == wanted)
        << get("id") << " on " << chip.str();
  }

  /// Pads a matrix of bf16 or f32 to a tile.
  sim::Tile getTile(StringRef role, int rows = 32, int columns = 32) const {
    std::string elements = input(role);
    size_t bytes = elements.size() / (rows * columns);
    sim::Tile tile = {};
    for (int i = 0; i < rows * columns; ++i) {
      uint32_t &word = tile[i / columns * sim::kTileSide + i % columns];
      std::memcpy(&word, &elements[i * bytes], bytes);
      word <<= 32 - 8 * bytes;
    }
    return tile;
  }

  void expect(const sim::Tile &tile, sim::Format format) const {
    size_t bytes = format == sim::Format::BF16 ? 2 : 4;
    std::string found;
    for (const uint32_t &word : tile)
      found.append(reinterpret_cast<const char *>(&word) + 4 - bytes, bytes);
    expect(found);
  }

  void checkMvmul() const {
    sim::Tile dst = getTile("dst");
    int phase = *row.getInteger("phase");
    sim::multiply(getTile("a", 32, 16), getTile("b", 16, 32),
                  {getFormat("dst"), phase, phase, chip == "wormhole"}, dst);
    expect(dst, getFormat("dst"));
  }

  void checkPack(bool accumulate) const {
    sim::Format format = getFormat("out_format");
    Pages page(sim::getPageBytes(format));
    if (accumulate) {
      // Laid out by hand, since encoding would quieten a NaN.
      std::string held = input("page");
      size_t bytes = held.size() / sim::kTileSize;
      for (int i = 0; i < sim::kTileSize; ++i)
        std::memcpy(&page[sim::getFacePosition(i) * bytes], &held[i * bytes],
                    bytes);
    }
    sim::pack(getTile("dst"), getFormat("dst"), format, accumulate,
              page.data());
    sim::Tile tile;
    sim::decodePage(page.data(), format, tile);
    expect(tile, format);
  }

  void checkReload() const {
    sim::Tile tile = getTile("page");
    if (!*row.getBoolean("unpack_to_dest")) {
      sim::narrowToSrc(tile, getFormat("dst"));
      sim::moveToDst(tile, getFormat("dst"), tile);
    }
    expect(tile, getFormat("dst"));
  }

  /// Lays bfp8_b bytes and their exponents out as pages, as they are.
  Pages getRawPages(const std::string &role, int64_t columns) const {
    std::string bytes = input(role), exponents = input(role + "_exp");
    constexpr int64_t kPage = sim::getPageBytes(sim::Format::Bfp8B);
    Pages pages(bytes.size() / sim::kTileSize * kPage);
    for (size_t i = 0; i < bytes.size(); ++i) {
      int64_t r = i / columns, c = i % columns;
      uint8_t *page = &pages[(r / 32 * (columns / 32) + c / 32) * kPage];
      int at = sim::getFacePosition(r % 32 * 32 + c % 32);
      page[at / 16] = exponents[i / 16];
      page[64 + at] = bytes[i];
    }
    return pages;
  }

  void checkMatmul() const {
    auto extent = [&](int i) {
      return *(*row.getArray("mkn"))[i].getAsInteger();
    };
    int64_t m = extent(0), k = extent(1), n = extent(2);
    std::string left = get("a_format"), output = get("out_format");
    bool integers = left == "int8", blockFloats = get("b_format") == "bfp8_b";
    std::string text = defineMatmul(m, k, n,
                                    integers      ? "i8"
                                    : blockFloats ? "bf16"
                                                  : left,
                                    output);
    TensixPipelineOptions knobs{chip.str(),
                                get("fidelity"),
                                get("accumulate"),
                                *row.getInteger("k_block_tiles") * 32,
                                integers ? "f32" : get("dst"),
                                integers ? "f32" : get("interm_format"),
                                *row.getBoolean("unpack_to_dest") ? "Exact"
                                                                  : "Tf32"};
    std::string a = input("a"), b = input("b");
    std::string c(m * n * (output == "bf16" ? 2 : 4), '\0');

    if (blockFloats) {
      knobs.weights = "bfp8_b";
      // No knob makes block floats of the left side.
      Lowered lowered(text, knobs, [&](tensix::Workload &workload) {
        if (left != "bfp8_b")
          return;
        tensix::TilesType &type = workload.inputs[0].type;
        type = tensix::TilesType::get(type.getContext(), tensix::Format::Bfp8B,
                                      type.getShape());
        workload.product.in0Bytes = getPageBytes(tensix::Format::Bfp8B);
      });
      ASSERT_EQ(lowered.verify(), "");
      Pages in0(a.size());
      if (left == "bfp8_b")
        in0 = getRawPages("a", k);
      else
        ASSERT_TRUE(sim::tilize(a.data(), {sim::HostType::BF16, {m * k}, {1}},
                                {sim::Format::BF16, 1, m, k}, in0.data()));
      Pages pages = lowered.simulate({in0, getRawPages("b", n)});
      ASSERT_FALSE(pages.empty());
      auto host = output == "bf16" ? sim::HostType::BF16 : sim::HostType::F32;
      sim::untilize(pages.data(), {getFormat("out_format"), 1, m, n},
                    {host, {m * n}, {1}}, c.data());
      return expect(c);
    }

    CompileOptions options =
        llvm::cantFail(parseSettings({{"target", "tensix"},
                                      {"arch", knobs.arch},
                                      {"fidelity", knobs.fidelity},
                                      {"packer", knobs.packer},
                                      {"k_block", std::to_string(knobs.kBlock)},
                                      {"dst", knobs.dst},
                                      {"partial", knobs.partial},
                                      {"reload", knobs.reload}}));
    Kernel kernel =
        llvm::cantFail(Kernel::compile(parseProgram(text), options));
    // The vectors' integers are a sign and a magnitude, as on the device.
    for (std::string *side : {&a, &b})
      for (char &byte : *side)
        byte = integers && byte & 0x80 ? -(byte & 0x7F) : byte;
    llvm::cantFail(kernel.run({a.data(), b.data()}, {c.data()}));
    for (size_t at = 0; integers && at < c.size(); at += 4)
      if (int32_t sum = llvm::support::endian::read32le(&c[at]); sum < 0)
        llvm::support::endian::write32le(&c[at], INT32_MIN | -sum);
    expect(c);
  }
};
} // namespace

TEST(TensixGolden, EveryCaseMatchesOnEachOfItsChips) {
  llvm::json::Value manifest =
      llvm::cantFail(llvm::json::parse(readGolden("manifest.json")));
  const llvm::json::Array &rows = *manifest.getAsObject()->getArray("cases");
  ASSERT_EQ(rows.size(), 328U);
  for (const llvm::json::Value &row : rows) {
    for (const llvm::json::Value &chip : *row.getAsObject()->getArray("arch")) {
      GoldenCase golden{*row.getAsObject(), *chip.getAsString()};
      std::string op = golden.get("op");
      if (op == "matmul")
        golden.checkMatmul();
      else if (op == "mvmul")
        golden.checkMvmul();
      else if (op == "reload")
        golden.checkReload();
      else
        golden.checkPack(op == "l1_add");
    }
  }
}
