#include "support/suite.h"

#include "conversation/compose.h"
#include "conversation/export.h"
#include "conversation/thinking.h"
#include "conversation/turn_text.h"
#include "hub/hub.h"

using namespace lamella;

class ConversationTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Model> changed(const std::function<void(Model&)>& edit) const {
        auto model = std::make_shared<Model>(*sample_);
        edit(*model);
        return model;
    }

    std::shared_ptr<const Model> withTemplate(std::string_view source) const {
        return changed(
            [&](Model& model) { model.chatTemplate = ChatTemplate::fromSource(source, "", "", "test"); });
    }

    /// One token for each part, or for each of its bytes if the vocabulary has none.
    static void write(Transcript& chat, const std::vector<std::string>& parts, bool isComplete = true) {
        for (const std::string& part : parts) {
            for (const TokenId id : chat.model->tokenizer.encode(part)) {
                chat.append(id, 0.5F);
            }
        }
        chat.spellLastMessage(isComplete);
    }

    static Transcript asked(const Transcript& chat, const std::string& question,
                            const std::string& system = {}) {
        std::vector<Message> messages = chat.messages;
        messages.push_back({"user", question});
        return awaitingReply(chat, messages, system);
    }

    std::shared_ptr<const Model> sample_;

private slots:
    void initTestCase() { sample_ = Model::open(locateModel("sample")); }

    void aPromptIsTheTemplatesAndItsTurnsNameTheirMessages() {
        const Transcript chat = asked({.model = sample_}, "Sort: fig", "Be brief");
        QCOMPARE(chat.tokens, sample_->chatPrompt({{{"system", "Be brief"}, {"user", "Sort: fig"}}}).ids);
        QCOMPARE(chat.turns.size(), 3U);
        QVERIFY(!chat.turns[0].message && chat.turns[1].message == 0U && chat.turns[2].message == 1U);
        QCOMPARE(turnText(chat, chat.turns[0]).text, "Be brief");
    }

    void aTemplateWithNoSystemRoleGetsItInTheFirstQuestion() {
        const auto model =
            withTemplate("{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}"
                         "{% endif %}[{{ m.content }}]{% endfor %}");
        const Transcript chat = asked({.model = model}, "fig", "owl");
        QCOMPARE(model->tokenizer.decode(chat.tokens), "[owl\n\nfig]");
        QCOMPARE(chat.messages.front().content, "fig");
        QVERIFY(chat.turns.front().message == 0U);
    }

    void aReplyKeepsTheTokensThatTheModelWrote() {
        Transcript first = asked({.model = sample_}, "hi");
        write(first, {" ", "k", "e", "y", "<|im_end|>"});
        QCOMPARE(first.messages.back().content, " key");
        QCOMPARE(sample_->tokenizer.encode(" key").size(), 1U);
        const Transcript second = asked(first, "more");
        QCOMPARE(sharedLength(first.tokens, second.tokens), first.tokens.size());
        QVERIFY(second.written[first.tokens.size() - 2]);
        QCOMPARE(second.turnAt(first.tokens.size() - 2).contentEnd, first.tokens.size() - 1);
    }

    void thinkingThatTheTemplateDropsCanStillBeRead() {
        const auto model = withTemplate(
            "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content.split('</think>')[-1] | trim }}"
            "<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}");
        Transcript first = asked({.model = model}, "hi");
        write(first, {"<think>\nowl\n</think>\n\nThe key", "<|im_end|>"});
        QVERIFY(first.leastCertainPosition() >= first.tokens.size() - 4);
        ChatRecord record;
        record.addBranch(first, 0);
        const Transcript second = asked(first, "more");
        record.addBranch(second, 2);
        const Transcript read = record.transcript(model);
        QCOMPARE(read.tokens, model->chatPrompt(std::span(second.messages).first(3)).ids);
        const TurnText text = turnText(read, read.turns[1]);
        QCOMPARE(text.text, "<think>\nowl\n</think>\n\nThe key");
        QCOMPARE(text.text.substr(text.spans.front().bytes.begin), "The key");
        record.current = 1;
        QCOMPARE(record.transcript(model).tokens, first.tokens);
    }

    void thinkingIsFoundHoweverItOpens() {
        const auto split = [](const std::string& reply, bool isOpen) {
            const Thinking found = findThinking(reply, isOpen);
            const ByteRange range = found.thoughts.value_or(ByteRange());
            return reply.substr(range.begin, range.end - range.begin) + '|' + reply.substr(found.answerBegin);
        };
        QCOMPARE(split("\n<think>\na b\n</think>\n\nc", false), "a b|c");
        QCOMPARE(split("<think>a", false), "a|");
        QCOMPARE(split("<think>\n\n</think>c", false), "|c");
        QCOMPARE(split("a", true), "a|");
        QCOMPARE(split("a\n</think>c", false), "a|c");
        QCOMPARE(split("Write `</think>` last", false), "|Write `</think>` last");
    }

    void aStopStringIsHeldBackAndThenCountsAsMarkup() {
        Transcript chat =
            asked({.model = changed([](Model& model) { model.stopStrings = {" red key"}; })}, "hi");
        write(chat, {"The", " red"}, false);
        QCOMPARE(turnText(chat, chat.turns.back()).text, "The");
        write(chat, {" key"});
        QCOMPARE(chat.messages.back().content, "The");
        QCOMPARE(chat.turns.back().contentEnd, chat.tokens.size() - 2);
        QVERIFY(!chat.canGoOn());
    }

    void aBranchInsideACharacterIsCompletedByTheNextTokens() {
        Transcript chat = asked({.model = sample_}, "hi");
        write(chat, {"中"});
        const Tokens other = sample_->tokenizer.encode("丁");
        QCOMPARE(other.size(), 3U);
        Transcript branch = branchedAt(chat, chat.tokens.size() - 2, other[1]);
        QCOMPARE(branch.messages.back().content, "");
        branch.append(other[2], 1.F);
        branch.spellLastMessage(true);
        QCOMPARE(branch.messages.back().content, "丁");
    }

    void anyTokenButTheFirstCanBeBranchedFrom() {
        Transcript chat = asked({.model = sample_}, "Sort: fig", "Be brief");
        write(chat, {"fig", "<|im_end|>"});
        const TokenId key = sample_->tokenizer.encode(" key").front();
        for (std::size_t position = 1; position < chat.tokens.size(); ++position) {
            const Transcript branch = branchedAt(chat, position, key);
            Tokens expected(chat.tokens.begin(), chat.tokens.begin() + static_cast<std::ptrdiff_t>(position));
            expected.push_back(key);
            ChatRecord record;
            record.addBranch(chat, 0);
            record.addBranch(branch, branch.messages.size() - 1);
            const Transcript read = record.transcript(sample_);
            QCOMPARE(read.tokens, expected);
            QCOMPARE(read.messages.back().role, chat.turnAt(position).role);
            QVERIFY(read.messages.back().content.ends_with(" key") && read.canGoOn());
            QCOMPARE(read.notes.back().branches, 2U);
        }
    }

    void aGivenReplyIsReadAsTheModelWouldHaveWrittenIt() {
        const std::vector<Message> messages{{"user", "Sort: fig"}, {"assistant", "fig <|im_end|>"}};
        const Transcript chat = asWritten({.model = sample_}, messages, {});
        Tokens expected = sample_->chatPrompt(messages, false).ids;
        expected.pop_back();
        QCOMPARE(chat.tokens, expected);
        QCOMPARE(chat.textOf(chat.turns.back()), "fig <|im_end|>");
        QVERIFY(!chat.canGoOn() && !chat.written.back());
    }

    void completionJoinsTheTextsWithNoTemplate() {
        Transcript chat = asked({.model = sample_, .isCompletion = true}, "The red");
        write(chat, {" key"});
        const Transcript next = asked(chat, " opens");
        QCOMPARE(sharedLength(chat.tokens, next.tokens), chat.tokens.size());
        QVERIFY(sample_->tokenizer.decode(next.tokens).ends_with("The red key opens"));
    }

    void theFingerprintFollowsTheWeightsAndNotThePlace() {
        const std::string fingerprint = identityOf(*sample_).fingerprint;
        QCOMPARE(fingerprint.size(), 64U);
        QCOMPARE(identityOf(*changed([](Model& model) { model.folder = "/elsewhere"; })).fingerprint,
                 fingerprint);
        const auto retrained = changed([](Model& model) {
            std::ranges::find(model.weights, WeightId{WeightRole::Down, 1}, &Weight::id)->stored =
                model.weight({WeightRole::Down, 0}).stored;
        });
        QVERIFY(identityOf(*retrained).fingerprint != fingerprint);
    }

    void exportedMarkdownLoadsNothingAndKeepsItsCode() {
        ChatRecord record{.title = "<i>a</i>", .model = {.name = "m"}};
        record.addBranch(
            asWritten({.model = sample_},
                      {{"user", "```html\n<img src=a>"}, {"assistant", "<img src=b> \\<b ![c](d) `<e>`"}},
                      {}),
            0);
        QCOMPARE(exportMarkdown(record), "# \\<i\\>a\\</i\\>\n\n## You\n\n```html\n<img src=a>\n```\n"
                                         "\n## m\n\n\\<img src=b> \\<b \\![c](d) `<e>`\n");
    }
};

LAMELLA_SUITE(ConversationTest);
#include "conversation_test.moc"
