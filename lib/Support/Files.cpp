//===- Files.cpp - Reading programs, and writing outputs whole ------------===//

#include "logos/Support/Files.h"

#include "logos/Support/Errors.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

using namespace llvm;
using namespace logos;

Expected<std::unique_ptr<MemoryBuffer>> logos::readFile(StringRef path) {
  auto file = MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return makeError("cannot read {0}: {1}", path, file.getError().message());
  return std::move(*file);
}

Expected<std::unique_ptr<MemoryBuffer>>
logos::dropByteOrderMark(std::unique_ptr<MemoryBuffer> source) {
  StringRef text = source->getBuffer(), name = source->getBufferIdentifier();
  if (hasUTF16ByteOrderMark({text.data(), text.size()}))
    return makeError("{0} is in UTF-16; save it as UTF-8", name);
  if (text.consume_front("\xef\xbb\xbf"))
    return MemoryBuffer::getMemBufferCopy(text, name);
  return source;
}

static Error cannotWrite(StringRef path, std::error_code status) {
  return status ? makeError("cannot write {0}: {1}", path, status.message())
                : Error::success();
}

static bool isReplaceable(StringRef path) {
  return path != "-" &&
         (!sys::fs::exists(path) || sys::fs::is_regular_file(path));
}

/// The absolute path behind any links, so that the links themselves stay.
static std::string findDestination(StringRef path) {
  namespace fs = std::filesystem;
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  fs::path end = fs::absolute(path.str(), ignored);
  // weakly_canonical stops at a link whose target does not exist yet.
  for (int i = 0; i < kMostLinks && fs::is_symlink(end, ignored); ++i)
    end = end.parent_path() / fs::read_symlink(end, ignored);
  return fs::weakly_canonical(end, ignored);
}

bool logos::nameOneFile(StringRef a, StringRef b) {
  return !a.empty() && !b.empty() && isReplaceable(a) && isReplaceable(b) &&
         (findDestination(a) == findDestination(b) ||
          sys::fs::equivalent(a, b));
}

Error logos::checkOutputsAreDistinct(ArrayRef<std::string> outputs,
                                     StringRef program,
                                     ArrayRef<std::string> inputs) {
  // The shell may have redirected standard input from a file.
  auto isRead = [](StringRef output, StringRef input) {
    return nameOneFile(output, input == "-" ? "/dev/stdin" : input);
  };
  for (auto [index, output] : enumerate(outputs)) {
    if (isRead(output, program))
      return makeError("an output would overwrite the program {0}", output);
    for (StringRef input : inputs)
      if (isRead(output, input))
        return makeError("an output would overwrite the input {0}", output);
    for (StringRef earlier : outputs.take_front(index))
      if (nameOneFile(output, earlier))
        return makeError("two outputs would be written to {0}", output);
  }
  return Error::success();
}

Error logos::flushStandardOutput() {
  outs().flush();
  std::error_code status = outs().error();
  outs().clear_error();
  return cannotWrite("standard output", status);
}

static std::error_code writeStream(StringRef path,
                                   sys::fs::CreationDisposition disposition,
                                   function_ref<void(raw_ostream &)> write) {
  std::error_code status;
  raw_fd_ostream file(path, status, disposition);
  if (status)
    return status;
  write(file);
  file.close();
  status = file.error();
  file.clear_error();
  return status;
}

Outputs::~Outputs() {
  for (const Draft &draft : drafts) {
    std::ignore = sys::fs::remove(draft.path);
    sys::DontRemoveFileOnSignal(draft.path);
  }
}

Error Outputs::check(StringRef path) {
  constexpr auto kWrite = sys::fs::AccessMode::Write;
  if (sys::fs::is_directory(path))
    return cannotWrite(path, make_error_code(std::errc::is_a_directory));
  if (!isReplaceable(path))
    return Error::success();
  if (std::error_code status = sys::fs::access(path, kWrite);
      status && status != std::errc::no_such_file_or_directory)
    return cannotWrite(path, status);
  return cannotWrite(
      path,
      sys::fs::access(sys::path::parent_path(findDestination(path)), kWrite));
}

Error Outputs::add(StringRef path, function_ref<void(raw_ostream &)> write) {
  if (Error error = check(path))
    return error;
  if (path == "-") {
    write(outs());
    return flushStandardOutput();
  }
  if (!isReplaceable(path))
    return cannotWrite(path,
                       writeStream(path, sys::fs::CD_OpenExisting, write));

  std::string destination = findDestination(path);
  // LLVM's temporary files would also take a % in the folder for a wildcard.
  SmallString<128> name, draft(sys::path::parent_path(destination));
  sys::fs::createUniquePath(".logos-%%%%%%%%%%%%", name,
                            /*MakeAbsolute=*/false);
  sys::path::append(draft, name);
  drafts.push_back({std::string(draft), destination});
  sys::RemoveFileOnSignal(draft);
  std::error_code status = writeStream(draft, sys::fs::CD_CreateNew, write);
  if (auto earlier = sys::fs::getPermissions(destination); earlier && !status)
    std::ignore = sys::fs::setPermissions(draft, *earlier);
  return cannotWrite(path, status);
}

Error Outputs::commit() {
  if (Error error = flushStandardOutput())
    return error;
  for (; !drafts.empty(); drafts.pop_back()) {
    const Draft &draft = drafts.back();
    if (std::error_code status = sys::fs::rename(draft.path, draft.destination))
      return cannotWrite(draft.destination, status);
    sys::DontRemoveFileOnSignal(draft.path);
  }
  return Error::success();
}
