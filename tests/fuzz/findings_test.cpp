#include "analysis/memory/scenario_file.h"
#include "conversation/chat_file.h"
#include "conversation/edit_file.h"
#include "conversation/export.h"
#include "conversation/markdown.h"
#include "fuzz/targets/target.h"
#include "support/suite.h"

#include <QTemporaryDir>

#include <ctime>

using namespace lamella;

/// One test for each kind of fault that damaged or hostile files have shown.
class FindingsTest : public QObject {
    Q_OBJECT

    /// One of the target's seeds, with the first `from` in it replaced.
    static fuzz::Parts changed(std::string_view target, std::size_t seed, std::string_view from,
                               std::string_view to) {
        std::string input = fuzz::targetNamed(target).seeds.at(seed).joined();
        return fuzz::Parts::of(input.replace(input.find(from), from.size(), to));
    }

    void read(std::string_view target, const fuzz::Parts& parts) const {
        fuzz::targetNamed(target).read(parts, scratch());
    }

    std::filesystem::path scratch() const { return folder_.path().toStdString(); }

    static std::string times(const char* text, int count) {
        return QByteArray(text).repeated(count).toStdString();
    }

    QTemporaryDir folder_;

private slots:
    void aMarkInALinksAddressDoesNotOutlastItsParagraph() {
        for (const std::string first : {"[a](~~b) c~~", "~~a [b](c~~)", "![g](~l~~h) j ~~l~~"}) {
            const std::string text = first + "\n\nplain";
            const std::vector<TextBlock> blocks = parseMarkdown(text, {0, text.size()});
            QCOMPARE(blocks.size(), 2U);
            QCOMPARE(blocks.back().text(), "plain");
            QVERIFY(!blocks.back().runs.front().style.isStruck);
        }
    }

    /// It would be saved as null, and the file would never open again.
    void aNumberPastAFloatIsRefused() {
        for (const std::string key : {"temperature", "top_p", "min_p", "repetition_penalty",
                                      "tokens_per_second", "factor", "created"}) {
            const auto parts = changed("chat", 0, '"' + key + "\":", '"' + key + "\":1e39,\"was\":");
            LAMELLA_VERIFY_ERROR(parseChat(parts(0), "a.json"), "not a number in range");
        }
        LAMELLA_VERIFY_ERROR(read("chat", changed("chat", 0, "0.25", "-1e39")), "not a number in range");
        LAMELLA_VERIFY_ERROR(parseEdits(R"([{"kind": "ffn", "layer": 0, "factor": 1e39}])", "a.json"),
                             "not a number in range");
    }

    void aSizeOrAnIdIsAWholeNumber() {
        for (const std::string number : {"-1", "4.5", "1e300"}) {
            for (const std::string key : {R"("shape":[)", R"("data_offsets":[)"}) {
                const auto parts = changed("safetensors", 0, key, key + number + R"(,4],"was":[)");
                LAMELLA_VERIFY_ERROR(read("safetensors", parts), "has a damaged header");
            }
            LAMELLA_VERIFY_ERROR(read("tokenizer", changed("tokenizer", 3, ": 6", ": " + number)),
                                 "is not a token id");
        }
    }

    void theBosIsInTheVocabulary() {
        LAMELLA_VERIFY_ERROR(read("tokenizer", changed("tokenizer", 0, "[12]", "[14]")), "its BOS, 14,");
        fuzz::Parts sentencePiece = changed("tokenizer", 2, "\xc8\x02\x01", "\xc8\x02\x7e");
        sentencePiece.pop_back();
        LAMELLA_VERIFY_ERROR(read("tokenizer", sentencePiece), "its BOS, 126,");
        LAMELLA_VERIFY_ERROR(
            read("tokenizer", changed("tokenizer", 4, "bos_token_id\":1", "bos_token_id\":11")),
            "its BOS, 11,");
    }

    /// The Block page would throw while it drew the token's odds.
    void aSavedDrawWithImpossibleSettingsIsNotShown() {
        const auto parts = changed("chat", 0, R"("writing":{"sampling":{"temperature":)",
                                   R"("writing":{"sampling":{"temperature":-1,"was":)");
        const Transcript shown = parseChat(parts(0), "a.json").transcript(fuzz::sampleModel());
        std::vector<bool> hasDraw;
        for (std::size_t position = 0; position < shown.tokens.size(); ++position) {
            if (shown.writingAt(position) != nullptr) {
                hasDraw.push_back(shown.samplingAt(position).has_value());
            }
        }
        QVERIFY(hasDraw == std::vector({false, true}));
    }

    /// The model would read a message that the window does not show.
    void everyMessageHasATurn() {
        read("chat", changed("chat", 1, R"("message":0)", R"("message":null)"));
        read("jinja",
             {"{% for m in messages[1:] %}{{ messages[0].content if loop.last }}{{ m.content }}{% endfor %}",
              "", "Held back", "A reply that is most of the prompt, so that a branch is made in it", "b"});
    }

    void whatWouldTakeMinutesIsRefused() {
        LAMELLA_VERIFY_ERROR(
            read("jinja", {"{{ range(99999) | map('string') | map('indent', 60000000) | length }}"}),
            "more than 1024 spaces");
        std::string fields = "{";
        for (int field = 0; field < 200000; ++field) {
            fields += fmt::format(R"("{}":0,)", field);
        }
        LAMELLA_VERIFY_ERROR(parseChat(changed("chat", 0, "{", fields)(0), "a.json"),
                             "more than 1024 fields");
    }

    void aPathThatTheSystemRefusesIsAnError() {
        const std::string longName = ": \"" + std::string(300, 'a') + "model.safetensors";
        LAMELLA_VERIFY_ERROR(
            read("safetensors", changed("safetensors", 0, ": \"model.safetensors", longName)),
            "cannot be read (");
        read("safetensors", fuzz::targetNamed("safetensors").seeds.at(1));
        std::filesystem::create_symlink("generation_config.json",
                                        scratch() / "folder/generation_config.json");
        LAMELLA_VERIFY_ERROR(Model::open(scratch() / "folder"), "generation_config.json: cannot be read (");
    }

    void textFromAGgufFileIsUtf8() {
        read("gguf", changed("gguf", 0, "Tiny", "Tiny\x7f"));
        QCOMPARE(Model::open(scratch() / "blob")->name, "blob");
        // Going through its characters never came to an end.
        LAMELLA_VERIFY_ERROR(read("jinja", {"{{ bos_token | list }}", "\xe6"}), "bos_token is not UTF-8");
    }

    void deepJsonIsRefusedEverywhere() {
        const std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
        LAMELLA_VERIFY_ERROR(scenariosFromText(R"({"format": "lamella-memory-scenarios", "version": 1,
                                                   "scenarios": [{"a": )" +
                                               deep + "}]}"),
                             "something else");
        LAMELLA_VERIFY_ERROR(read("tokenizer", changed("tokenizer", 2, "true}}", deep + "}}")),
                             "limit of 64");
        LAMELLA_VERIFY_ERROR(read("tokenizer", changed("tokenizer", 3, ": 6", ": " + deep)), "limit of 64");
        LAMELLA_VERIFY_ERROR(parseChat(deep, "a.json"), "nested too deeply");
        // moc cannot read a raw string with an odd number of quotes.
        const std::string opening = "\"title\":\"";
        const std::string title = std::string(100, '[') + "\\\"[\\\\";
        QCOMPARE(parseChat(changed("chat", 0, opening, opening + title)(0), "a.json").title,
                 std::string(100, '[') + "\"[\\");
    }

    void tokensEndInOrderWhereAddedOnesOverlap() {
        fuzz::Parts parts = changed("tokenizer", 0, R"("ha", "single_word": true, "normalized": true)",
                                    R"(" ", "normalized": false)");
        parts[0] = "<s>   a";
        read("tokenizer", parts);
        QCOMPARE(Tokenizer::load(scratch()).encodeWithOffsets(parts[0]).ends.at(1), 6U);
    }

    /// Each takes a small part of a second, and would take minutes if its time went with the square.
    void longRunsTakeLinearTime() {
        const std::clock_t start = std::clock();
        const std::string links = times("[a](b) ", 60'000);
        QCOMPARE(parseMarkdown(links, {0, links.size()}).at(0).text().size(), 6 * 60'000U - 1);
        const std::string fence(400'000, '`');
        QVERIFY(exportMarkdown({.messages = {{.message = {"user", fence + "\na"}}}, .current = 0})
                    .ends_with("\na\n" + fence + '\n'));
        const auto many = changed("chat", 0, "{", R"({"later":[)" + times("{},", 200'000) + "{}],");
        QCOMPARE(parseChat(many(0), "a.json").messages.size(), 5U);
        QCOMPARE_LT(std::clock() - start, 5 * CLOCKS_PER_SEC);
    }
};

LAMELLA_SUITE(FindingsTest);
#include "findings_test.moc"
