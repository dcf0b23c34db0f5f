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
    /// It would be saved as null, and the file would never open again.
    void aNumberPastAFloatIsRefused() {
        for (const std::string key : {"temperature", "top_p", "min_p", "repetition_penalty",
                                      "tokens_per_second", "factor", "created"}) {
            const auto parts = changed("chat", 0, '"' + key + "\":", '"' + key + R"(":1e39,"was":)");
            LAMELLA_VERIFY_ERROR(parseChat(parts(0), "a.json"), "not a number in range");
        }
        LAMELLA_VERIFY_ERROR(read("chat", changed("chat", 0, "0.25", "-1e39")), "not a number in range");
        LAMELLA_VERIFY_ERROR(parseEdits(R"([{"kind": "ffn", "layer": 0, "factor": 1e39}])", "a.json"),
                             "not a number in range");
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
        const std::string title = std::string(100, '[') + R"(\"[\\)";
        QCOMPARE(parseChat(changed("chat", 0, R"("title":")", R"("title":")" + title)(0), "a.json").title,
                 std::string(100, '[') + R"("[\)");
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
