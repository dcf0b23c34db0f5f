#include "support/suite.h"
#include "text_folder.h"

using namespace lamella;

class GgufVocabularyTest : public QObject {
    Q_OBJECT

    static Vocabulary vocabulary(std::string_view pre) {
        Vocabulary result{.model = "gpt2",
                          .pre = pre,
                          .tokens = {"<s>", "<think>", "1", "11", "1111", "a", "B", "aB", "BB", "Ã", "©", "e",
                                     "Ì", "ģ", ",", "Ġ", "Ġ1"},
                          .merges = {"Ġ 1", "1 1", "11 11", "a B"},
                          .bos = 0};
        result.types.assign(result.tokens.size(), TokenType::normal);
        result.types[0] = TokenType::control;
        result.types[1] = TokenType::userDefined;
        return result;
    }

    static Tokenizer open(const Vocabulary& vocabulary, const std::string& pre = {}) {
        return Tokenizer::fromVocabulary(vocabulary, "a.gguf", pre);
    }

    static QString pieces(const Tokenizer& tokenizer) {
        return test::spell(tokenizer, tokenizer.encode(" 11111,aB,BB"));
    }

    /// With no name for its pre-tokenizer, and these tokens at their places.
    static Vocabulary unnamed(const std::vector<std::pair<TokenId, std::string_view>>& landmarks) {
        Vocabulary result = vocabulary("");
        result.tokens.resize(landmarks.back().first + 1);
        result.types.clear();
        for (const auto& [id, token] : landmarks) {
            result.tokens[id] = token;
        }
        return result;
    }

private slots:
    /// No merge makes "BB": Llama 3 and tekken reach it because their names imply `ignore_merges`.
    void eachFamilySplitsInItsOwnWay() {
        QCOMPARE(pieces(open(vocabulary("gpt-2"))), " 1|1111|,|aB|,|B|B");
        QCOMPARE(pieces(open(vocabulary("llama-bpe"))), " |11|1|11|,|aB|,|B|B");
        QCOMPARE(pieces(open(vocabulary("qwen2"))), " |1|1|1|1|1|,|aB|,|B|B");
        QCOMPARE(pieces(open(vocabulary("smollm"))), " |1|1|1|1|1|,|aB|,|B|B");
        QCOMPARE(pieces(open(vocabulary("tekken"))), " |1|1|1|1|1|,|a|B|,|B|B");
        for (const char* name : {"llama-bpe", "llama3", "llama-v3", "tekken", "qwen2"}) {
            QCOMPARE(open(vocabulary(name)).encode("BB").size(), name[0] == 'q' ? 2U : 1U);
        }
    }

    void qwenComposesAsItsJsonDoes() {
        const Tokenizer qwen = open(vocabulary("qwen2"));
        QCOMPARE(qwen.encode("e\u0301"), qwen.encode("\u00e9"));
    }

    void anOldFileThatNamesNoPreTokenizerIsRecognisedOrRefused() {
        QCOMPARE(pieces(open(unnamed({{128000, "<|begin_of_text|>"}, {128006, "<|start_header_id|>"}}))),
                 pieces(open(vocabulary("llama-bpe"))));
        QCOMPARE(pieces(open(unnamed({{151643, "<|endoftext|>"}, {151644, "<|im_start|>"}}))),
                 pieces(open(vocabulary("qwen2"))));
        LAMELLA_VERIFY_ERROR(open(vocabulary("")), "--pre-tokenizer");
        LAMELLA_VERIFY_ERROR(open(vocabulary("default")), "a.gguf: names no pre-tokenizer");
        QCOMPARE(pieces(open(vocabulary("novel"), "gpt-2")), pieces(open(vocabulary("gpt-2"))));
    }

    void theBosFollowsTheFileAndElseTheFamily() {
        Vocabulary llama3 = vocabulary("llama-bpe");
        QVERIFY(open(llama3).leadingToken() == 0U && !open(vocabulary("qwen2")).leadingToken());
        llama3.addBos = false;
        QVERIFY(!open(llama3).leadingToken());
    }

    /// `<think>` gives a conversation structure though it is not flagged special.
    void typedMarkupStaysTextButTheModelsOwnIsKept() {
        Vocabulary qwen = vocabulary("qwen2");
        qwen.tokens.insert(qwen.tokens.end(), {"<", ">", "s", "t", "h", "i", "n", "k"});
        qwen.types.resize(qwen.tokens.size(), TokenType::normal);
        const Tokenizer tokenizer = open(qwen);
        const ChatTemplate chat = ChatTemplate::fromSource("{{ messages[0].content }}", "", "", "a.gguf");
        const auto spelled = [&](const char* role, ContentMarkup markup) {
            const std::vector<Message> messages{{role, "<think><s>"}};
            return test::spell(tokenizer, chat.render(messages, tokenizer, false, markup).ids);
        };
        QCOMPARE(spelled("user", ContentMarkup::Text), "<|t|h|i|n|k|>|<|s|>");
        QCOMPARE(spelled("system", ContentMarkup::Text), "<|t|h|i|n|k|>|<|s|>");
        QCOMPARE(spelled("assistant", ContentMarkup::Text), "<think>|<|s|>");
        QCOMPARE(spelled("user", ContentMarkup::Parsed), "<think>|<s>");
    }

    void faultsAreNamed() {
        LAMELLA_VERIFY_ERROR(open(vocabulary("novel")), "\"novel\"");
        const auto changed = [](const auto& change) {
            Vocabulary result = vocabulary("llama-bpe");
            change(result);
            open(result);
        };
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.model = "bert"; }), "\"bert\"");
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.model = "llama"; }), "0 scores");
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.merges.clear(); }),
                             "no merges, so it was converted wrongly");
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.merges[0] = "aB"; }), "not a pair");
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.types.pop_back(); }), "token types");
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.bos = 99; }), "its BOS");
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.addEos = true; }), "add_eos_token");
        LAMELLA_VERIFY_ERROR(changed([](Vocabulary& v) { v.tokens[0] = "\xE4"; }), "not UTF-8");
    }
};

LAMELLA_SUITE(GgufVocabularyTest);
#include "gguf_vocabulary_test.moc"
