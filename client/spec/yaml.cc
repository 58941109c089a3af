#include "client/spec/yaml.h"

#include <algorithm>
#include <spanstream>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "base/text.h"
#include "yaml-cpp/eventhandler.h"
#include "yaml-cpp/exceptions.h"
#include "yaml-cpp/parser.h"

namespace simyard::client {
namespace {

using Kind = YamlNode::Kind;

// Whether the scalar that starts at `text`, perhaps after an anchor or tag, opens a quote that its line does not close.
bool HasUnclosedQuote(std::string_view text) {
  for (int i = 0; i < 2 && (text.starts_with('&') || text.starts_with('!')); ++i) {
    text = absl::StripLeadingAsciiWhitespace(text.substr(std::min(text.size(), text.find_first_of(" \t\n,:[{&!", 2))));
  }
  if (!text.starts_with('"') && !text.starts_with('\'')) return false;
  const char quote = text[0];
  for (size_t i = 1; i < text.size() && text[i] != '\n'; ++i) {
    const bool escapes = quote == '"' ? text[i] == '\\' : text.substr(i).starts_with("''");
    if (escapes) {
      ++i;
    } else if (text[i] == quote) {
      return false;
    }
  }
  return true;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const std::string& source) : text_(text), source_(source) {}

  std::string Place(const YAML::Mark& mark) const { return absl::StrCat(source_, ":", mark.line + 1); }
  std::vector<YamlNode::Pointer> TakeDocuments() { return std::move(documents_); }

 private:
  struct Built {
    YamlNode::Pointer node;
    int64_t values = 1;
    int depth = 0;
  };
  struct Open {
    std::shared_ptr<YamlNode> node;
    YAML::anchor_t anchor;
    int64_t values_before;
    int depth = 0;
    YamlNode::Pointer key;
    absl::flat_hash_map<std::string, std::string> key_places;
    YamlNode::Pointer merged;
  };

  [[noreturn]] void Refuse(const std::string& why) const { throw YAML::Exception(mark_, why); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    mark_ = mark;
    // After a stray token, the parser starts the same empty document again and again.
    if (std::exchange(last_document_start_, mark.pos) == mark.pos)
      Refuse("unexpected text after the end of the document");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { Add({NewNode(mark, Kind::kNull)}, anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    const auto node = NewNode(mark, Kind::kScalar);
    if (HasUnclosedQuote(text_.substr(std::min<size_t>(mark.pos, text_.size()))))
      Refuse("a quote is not closed on its line");
    node->text = value;
    // A long text costs as much as many short values, wherever an alias repeats it.
    const int64_t extra = std::ssize(value) / 64;
    Spend(extra);
    Add({node, 1 + extra}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    mark_ = mark;
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Refuse("an alias cannot be used inside the value that it names");
    Spend(found->second.values);
    Add(Built(found->second), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    Start(mark, Kind::kList, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    Start(mark, Kind::kMapping, anchor);
  }
  void OnSequenceEnd() override { End(); }
  void OnMapEnd() override { End(); }

  void Spend(int64_t values) {
    if ((values_ += values) > kMostYamlValues)
      Refuse(absl::StrCat("the limit is ", kMostYamlValues, " values, with aliases written out"));
  }

  void CheckDepth(int below) const {
    if (std::ssize(open_) + below > kDeepestNesting)
      Refuse(absl::StrCat("the limit is ", kDeepestNesting, " levels of nesting"));
  }

  std::shared_ptr<YamlNode> NewNode(const YAML::Mark& mark, Kind kind) {
    mark_ = mark;
    Spend(1);
    return std::make_shared<YamlNode>(YamlNode{.kind = kind, .place = Place(mark)});
  }

  void Start(const YAML::Mark& mark, Kind kind, YAML::anchor_t anchor) {
    const int64_t before = values_;
    open_.push_back({.node = NewNode(mark, kind), .anchor = anchor, .values_before = before});
    CheckDepth(0);
  }

  void End() {
    Open done = std::move(open_.back());
    open_.pop_back();
    if (done.merged != nullptr) {
      for (const YamlNode::Pointer& other :
           done.merged->kind == Kind::kList ? done.merged->items : std::vector{done.merged}) {
        if (other->kind != Kind::kMapping) Refuse("<< takes a mapping, or a list of them");
        for (const YamlNode::Entry& entry : other->entries) {
          if (done.key_places.try_emplace(entry.key).second) done.node->entries.push_back(entry);
        }
      }
    }
    Add({done.node, values_ - done.values_before, done.depth + 1}, done.anchor);
  }

  void Add(const Built& built, YAML::anchor_t anchor) {
    CheckDepth(built.depth);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = built;
    if (open_.empty()) {
      if (built.node->kind != Kind::kNull) documents_.push_back(built.node);
      return;
    }
    Open& parent = open_.back();
    parent.depth = std::max(parent.depth, built.depth);
    if (parent.node->kind == Kind::kList) {
      parent.node->items.push_back(built.node);
    } else if (parent.key == nullptr) {
      AddKey(parent, built.node);
    } else if (const YamlNode::Pointer key = std::exchange(parent.key, nullptr); key->text == "<<") {
      parent.merged = built.node;
    } else {
      parent.node->entries.push_back({absl::AsciiStrToLower(key->text), key->place, built.node});
    }
  }

  void AddKey(Open& mapping, const YamlNode::Pointer& key) {
    if (key->kind != Kind::kScalar) Refuse("expected a name as the key");
    const auto [first, added] = mapping.key_places.try_emplace(absl::AsciiStrToLower(key->text), key->place);
    if (!added)
      Refuse(absl::StrCat("the key ", Quoted(key->text), " is repeated from ", first->second, "; keep one of them"));
    mapping.key = key;
  }

  std::string_view text_;
  const std::string& source_;
  YAML::Mark mark_;
  int last_document_start_ = -1;
  int64_t values_ = 0;
  std::vector<Open> open_;
  absl::flat_hash_map<YAML::anchor_t, Built> anchors_;
  std::vector<YamlNode::Pointer> documents_;
};

// The parser reads ahead through all opening brackets before it reports the first, so a flood of them is refused here.
bool HasBracketFlood(std::string_view text) {
  constexpr int kFlood = 10'000;
  int open = 0;
  return std::ranges::any_of(text, [&](char letter) {
    return (open = std::max(0, open + (letter == '[' || letter == '{') - (letter == ']' || letter == '}'))) > kFlood;
  });
}

// The line of the first quote that is left open, for when the parser trips over what follows it.
std::optional<int> LineOfUnclosedQuote(std::string_view text) {
  int line = 1;
  bool in_comment = false;
  char before = '\n';
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    in_comment = letter != '\n' && (in_comment || letter == '#');
    if (!in_comment && std::string_view("\"'&!").contains(letter) && std::string_view(":,[{-").contains(before) &&
        HasUnclosedQuote(text.substr(i)))
      return line;
    line += letter == '\n';
    if (letter != ' ') before = letter;
  }
  return std::nullopt;
}

}  // namespace

const YamlNode* YamlNode::Find(std::string_view key) const {
  const auto entry = std::ranges::find(entries, key, &Entry::key);
  return entry == entries.end() ? nullptr : entry->value.get();
}

std::string YamlNode::ToString() const {
  if (kind == Kind::kList) {
    return absl::StrCat(
        "[", absl::StrJoin(items, ", ", [](std::string* out, const Pointer& item) { *out += item->ToString(); }), "]");
  }
  if (kind != Kind::kMapping) return text;
  return absl::StrCat("{",
                      absl::StrJoin(entries, ", ",
                                    [](std::string* out, const Entry& entry) {
                                      absl::StrAppend(out, entry.key, ": ", entry.value->ToString());
                                    }),
                      "}");
}

absl::StatusOr<std::vector<YamlNode::Pointer>> ParseYaml(std::string_view text, const std::string& source) {
  ASSIGN_OR_RETURN(const std::string lines, At(source, PlainText(text)));
  text = lines;
  if (HasBracketFlood(text)) return BadInput(source, ": the limit is ", kDeepestNesting, " levels of nesting");
  TreeBuilder builder(text, source);
  try {
    std::ispanstream stream(text);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
    }
  } catch (const YAML::ParserException& error) {
    if (const auto line = LineOfUnclosedQuote(text); line && *line <= error.mark.line + 1) {
      return BadInput(source, ":", *line, ": a quote is not closed on its line");
    }
    return BadInput(builder.Place(error.mark), ": not valid YAML: ", error.msg,
                    text.contains("\n\t") ? "; indent with spaces, not tabs" : "");
  } catch (const YAML::Exception& error) {
    return BadInput(builder.Place(error.mark), ": ", error.msg);
  }
  return builder.TakeDocuments();
}

}  // namespace simyard::client
