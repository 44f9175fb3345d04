#include "table/formats/xml.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <memory>

#include "inlier/error.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

struct Session {
  XML_Parser parser;
  const XmlEvents& events;
  const std::string& source;
  std::size_t depth = 0;
  std::size_t silent_bytes = 0;
  std::exception_ptr failure;

  [[noreturn]] void fail(std::string_view why) const {
    throw Error(fmt::format("{}, line {}: {}", source, XML_GetCurrentLineNumber(parser), why));
  }

  // An exception must not pass through Expat, which is C.
  template <typename Step>
  static void handle(void* data, Step step) {
    Session& session = *static_cast<Session*>(data);
    if (session.failure) return;
    session.silent_bytes = 0;
    try {
      step(session);
    } catch (...) {
      session.failure = std::current_exception();
      XML_StopParser(session.parser, XML_FALSE);
    }
  }
};

void on_open(void* data, const char* name, const char** attributes) {
  Session::handle(data, [&](Session& session) {
    if (++session.depth > deepest_xml) {
      session.fail(fmt::format("the XML is nested deeper than the limit of {}", deepest_xml));
    }
    session.events.open({local_name(name), attributes});
  });
}

void on_close(void* data, const char* name) {
  Session::handle(data, [&](Session& session) {
    --session.depth;
    session.events.close(local_name(name));
  });
}

void on_text(void* data, const char* text, int size) {
  Session::handle(
      data, [&](Session& session) { session.events.text({text, static_cast<std::size_t>(size)}); });
}

}  // namespace

std::string_view Element::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == attribute) return pair[1];
  }
  return "";
}

void read_xml(Input& input, const XmlEvents& events, bool is_utf8) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(
      XML_ParserCreate(is_utf8 ? "UTF-8" : nullptr), XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  Session session{parser.get(), events, input.source()};
  XML_SetUserData(parser.get(), &session);
  XML_SetElementHandler(parser.get(), on_open, on_close);
  XML_SetCharacterDataHandler(parser.get(), on_text);
  XML_SetEntityDeclHandler(parser.get(), [](void* data, auto... /*declaration*/) {
    Session::handle(data, [](Session& at) { at.fail("XML that defines entities is not read"); });
  });
  for (bool ended = false; !ended;) {
    const std::string_view bytes = input.peek(mebibyte / 4);
    ended = bytes.empty();
    session.silent_bytes += bytes.size();
    const XML_Status status =
        XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), ended ? 1 : 0);
    input.skip(bytes.size());
    if (session.failure) std::rethrow_exception(session.failure);
    if (status != XML_STATUS_OK) {
      session.fail(ended ? "the XML ends too soon. The file seems to be cut short."
                         : fmt::format("the XML is damaged: {}",
                                       XML_ErrorString(XML_GetErrorCode(parser.get()))));
    }
    if (session.silent_bytes > longest_line) {
      session.fail(
          fmt::format("a tag is longer than the limit of {} MiB", longest_line / mebibyte));
    }
  }
}

void append_text(std::string& cell, std::string_view more, const std::string& source) {
  if (cell.size() + more.size() > longest_line) {
    throw Error(fmt::format("{} has a cell longer than the limit of {} MiB", source,
                            longest_line / mebibyte));
  }
  cell += more;
}

}  // namespace inlier::table
