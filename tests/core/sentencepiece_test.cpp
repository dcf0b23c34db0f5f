#include "support/suite.h"
#include "text/reply_start.h"
#include "text/text_stream.h"
#include "text_folder.h"

#include <algorithm>

using namespace lamella;

class SentencePieceTest : public QObject {
    Q_OBJECT

    static constexpr const char* llama2 =
        "{% for m in messages %}{% if m.role == 'user' %}{{ bos_token + '[INST] ' + m.content + ' [/INST]' }}"
        "{% else %}{{ ' ' + m.content + ' ' + eos_token }}{% endif %}{% endfor %}";

    std::vector<std::string> names_ = [] {
        std::vector<std::string> names{"<unk>", "<s>", "</s>"};
        for (int byte = 0; byte < 256; ++byte) {
            names.push_back(fmt::format("<0x{:02X}>", byte));
        }
        names.insert(names.end(), {"hi", "▁hi", "▁▁", "aa", "<s", "▁", "a", "h", "i", "s", "<", ">", "好"});
        return names;
    }();

    Vocabulary vocabulary() const {
        Vocabulary result{.model = "llama", .tokens = {names_.begin(), names_.end()}, .bos = 1, .eos = 2};
        for (std::size_t id = 0; id < names_.size(); ++id) {
            result.scores.push_back(-static_cast<float>(id));
            result.types.push_back(id < 3     ? TokenType::control
                                   : id < 259 ? TokenType::byte
                                              : TokenType::normal);
        }
        return result;
    }

    static Tokenizer open(const Vocabulary& vocabulary) {
        return Tokenizer::fromVocabulary(vocabulary, "a.gguf");
    }

    static QString pieces(const Tokenizer& tokenizer, std::string_view text) {
        return test::spell(tokenizer, tokenizer.encode(text));
    }

    static std::string field(int number, std::string_view contents) {
        return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(contents.size())}.append(
            contents);
    }

    /// The vocabulary as a `tokenizer.model`; by default BPE that keeps all spaces.
    std::string proto(std::string_view trainer = "\x18\x02",
                      std::string_view normalizer = {"\x20\x00", 2}) const {
        const Vocabulary source = vocabulary();
        std::string bytes;
        for (std::size_t id = 0; id < names_.size(); ++id) {
            const std::string score(reinterpret_cast<const char*>(&source.scores[id]), sizeof(float));
            bytes += field(1, fmt::format("{}\x15{}\x18{}", field(1, names_[id]), score,
                                          static_cast<char>(source.types[id])));
        }
        return bytes + field(2, trainer) + field(3, normalizer);
    }

    static Tokenizer load(const test::TextFolder& folder, std::string_view model,
                          std::string_view config = "{}") {
        folder.write("tokenizer.model", model);
        folder.write("tokenizer_config.json", config);
        return Tokenizer::load(folder.path());
    }

    Tokenizer tokenizer_ = open(vocabulary());

private slots:
    /// The two pipelines differ over a leading space, and over the space after a special token.
    void theLeadingSpaceFollowsTheFile() {
        const test::TextFolder folder;
        for (const Tokenizer& legacy : {tokenizer_, load(folder, proto())}) {
            QCOMPARE(pieces(legacy, "hi<s>hi"), " hi|<s>| hi");
            QCOMPARE(pieces(legacy, " hi"), " | hi");
            QVERIFY(legacy.leadingToken() == 1U);
        }
        const Tokenizer first = load(folder, proto(), R"({"legacy": false, "add_bos_token": false})");
        QCOMPARE(pieces(first, "hi<s>hi"), " hi|<s>|hi");
        QCOMPARE(pieces(first, "▁hi"), " hi");
        QVERIFY(!first.leadingToken());
        Vocabulary spaceless = vocabulary();
        spaceless.addSpacePrefix = false;
        QCOMPARE(pieces(open(spaceless), "hi hi"), "hi| hi");
        QCOMPARE(open(spaceless).decode(open(spaceless).encode(" hi")), " hi");
    }

    void mistralsControlTokensGetNoSecondSpace() {
        Vocabulary mistral = vocabulary();
        mistral.tokens[0] = "[INST]";
        QCOMPARE(pieces(open(mistral), "<s>[INST] hi"), "<s>|[INST]| hi");
    }

    void theDummySpaceIsStrippedOnceASequence() {
        std::mt19937 random(7);
        for (int i = 0; i < 300; ++i) {
            const std::string text =
                test::randomText(random, {"hi", " ", "a", "\n", "好", "你", "😀", "<0x41>"}, 12);
            const Encoding encoding = tokenizer_.encodeWithOffsets(text);
            QCOMPARE(tokenizer_.decode(encoding.ids), text);
            std::size_t length = 0;
            for (std::size_t at = 0; at < encoding.ids.size(); ++at) {
                length += tokenizer_.piece(encoding.ids[at]).size();
                QCOMPARE(encoding.ends[at] + 1, length);
            }
        }
    }

    void charactersSplitAcrossTokensStreamWhole() {
        QCOMPARE(pieces(tokenizer_, "你好"), " |<0xE4>|<0xBD>|<0xA0>|好");
        TextStream stream;
        QStringList shown;
        for (const TokenId id : tokenizer_.encode("你好😀")) {
            shown.append(QString::fromStdString(stream.push(tokenizer_.piece(id))));
        }
        QCOMPARE(shown.join('|'), " |||你|好||||😀");
    }

    void aReplyLosesTheDummySpaceAndAContinuationKeepsIt() {
        const ChatTemplate chat = ChatTemplate::fromSource(llama2, "<s>", "</s>", "a.gguf");
        const TokenId hi = tokenizer_.encode("hi").front();
        const std::vector<Message> messages{{"user", "hi "}};
        QCOMPARE(firstWrittenPiece(hi, chat.render(messages, tokenizer_).ids, tokenizer_, chat), "hi");
        QCOMPARE(firstWrittenPiece(hi, Tokens{1}, tokenizer_, std::nullopt), "hi");
        QCOMPARE(firstWrittenPiece(hi, Tokens{1, hi}, tokenizer_, chat), " hi");
    }

    void aPromptIsRecognisedDespiteDummySpaces() {
        const ChatTemplate chat =
            ChatTemplate::fromSource("{{ messages[0].content }}</s>\n<|assistant|>\n", "", "", "a.gguf");
        const std::vector<Message> messages{{"user", "hi"}};
        QVERIFY(chat.awaitsReply(tokenizer_.decode(chat.render(messages, tokenizer_).ids)));
    }

    void aTemplatesBosIsNotDoubled() {
        const std::vector<Message> messages{{"user", "hi"}, {"assistant", "hi"}, {"user", "a"}};
        const ChatPrompt prompt =
            ChatTemplate::fromSource(llama2, "<s>", "</s>", "a.gguf").render(messages, tokenizer_);
        QVERIFY(tokenizer_.leadingToken() == prompt.ids[0] && prompt.ids[1] != prompt.ids[0]);
        QCOMPARE(test::turnCards(prompt, tokenizer_),
                 QStringList({"user=<s> [INST]{ hi} [/INST]", "assistant={ hi} </s>",
                              "user=<s> [INST] {a} [/INST]", "assistant={}"}));
    }

    void aTypedSpecialTokenIsNotMergedBackTogether() {
        const std::vector<ByteRange> literal{{0, 3}};
        QCOMPARE(test::spell(tokenizer_, tokenizer_.encode("<s>", literal)), " |<s|>");
    }

    void equalScoresMergeFromTheLeft() {
        Vocabulary level = vocabulary();
        level.tokens[259] = "ia";
        std::ranges::fill(level.scores, 0.0F);
        QCOMPARE(pieces(open(level), "iaa"), " |ia|a");
        QCOMPARE(pieces(tokenizer_, "aaa"), " |aa|a");
    }

    void aMegabyteOfOneLetterEncodes() {
        QCOMPARE(tokenizer_.encode(std::string(1'000'000, 'a')).size(), 500'001U);
    }

    void theFolderAddsTokens() {
        const test::TextFolder folder;
        folder.write("added_tokens.json", R"({"<pad>": 272})");
        const Tokenizer tokenizer =
            load(folder, proto(),
                 R"({"eos_token": "<end>", "added_tokens_decoder": {"273": {"content": "<end>"}}})");
        QCOMPARE(tokenizer.encode("<pad><end></s>"), (Tokens{272, 273, 2}));
        QVERIFY(tokenizer.isSpecial(273));
    }

    void otherKindsOfModelAreRefusedByName() {
        const test::TextFolder folder;
        LAMELLA_VERIFY_ERROR(load(folder, proto("\x18\x01")), "Unigram");
        LAMELLA_VERIFY_ERROR(load(folder, proto("\x18\x02", "\x18\x01")), "remove_extra_whitespaces");
        LAMELLA_VERIFY_ERROR(load(folder, proto("\x18\x02", field(2, "rules"))), "precompiled_charsmap");
        LAMELLA_VERIFY_ERROR(load(folder, proto(), R"({"add_eos_token": true})"), "add_eos_token");
    }

    void aDamagedModelIsNamed() {
        const test::TextFolder folder;
        const std::string whole = proto();
        std::mt19937 random(8);
        for (int i = 0; i < 100; ++i) {
            LAMELLA_VERIFY_ERROR(load(folder, whole.substr(0, random() % whole.size())),
                                 "tokenizer.model: is damaged");
            std::string changed = whole;
            changed[random() % changed.size()] = static_cast<char>(random());
            const QString error = test::errorFrom([&] { load(folder, changed); });
            QVERIFY2(error.isEmpty() || error.contains("tokenizer.model: "), qPrintable(error));
        }
    }

    void tiktokensTextFormIsRead() {
        const test::TextFolder folder;
        const char* config = R"({"bos_token": "<b>", "added_tokens_decoder": {"4": {"content": "<b>"}}})";
        for (const char* ranks :
             {"MQ== 0\nMTE= 1\nMTEx 2\nIA== 3\n", "\xEF\xBB\xBFMQ== 0\r\nMTE= 1\r\nMTEx 2\r\nIA== 3"}) {
            const Tokenizer tokenizer = load(folder, ranks, config);
            QCOMPARE(pieces(tokenizer, "11111 <b>"), "111|11| |<b>");
            QVERIFY(tokenizer.leadingToken() == 4U);
        }
        LAMELLA_VERIFY_ERROR(load(folder, "MQ== 0\nMT"), "line 2");
    }
};

LAMELLA_SUITE(SentencePieceTest);
#include "sentencepiece_test.moc"
