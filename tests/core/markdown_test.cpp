#include "support/suite.h"
#include "text_folder.h"

#include "conversation/markdown.h"

using namespace lamella;

class MarkdownTest : public QObject {
    Q_OBJECT

    /// A line for each block: its kind's initial, its marker, and its text with bold and code in brackets.
    static QString outline(const std::string& source) {
        QStringList lines;
        for (const TextBlock& block : parseMarkdown(source, {0, source.size()})) {
            std::string line = std::string(block.quotes, '>') + std::string(block.lists, ' ') + block.marker +
                               "PHCRT"[static_cast<int>(block.kind)] + block.language + ':';
            for (const TextRun& run : block.runs) {
                line += run.style.isBold ? '[' + run.text + ']' : run.text;
            }
            lines << QString::fromStdString(line);
        }
        return lines.join('|');
    }

private slots:
    void blocksAndStylesAreRead() {
        QCOMPARE(outline("# A\nb **c**\nd\n\n3. e\n4. f\n   - g\n\n> h\n\n---"),
                 "H:[A]|P:b [c]\nd| 3.P:e| 4.P:f|  •P:g|>P:h|R:");
        QCOMPARE(outline("|a|b|\n|---|---|\n|c|d|"), "T:[a]|T:[b]|T:c|T:d");
    }

    void codeIsKeptAsWrittenEvenWhileItsFenceIsOpen() {
        QCOMPARE(outline("```make\na:\n\tb **c**\n\n    d"), "Cmake:a:\n\tb **c**\n\n    d\n");
        QCOMPARE(outline("- ```\n  a\n    b\n  ```"), " •C:a\n  b\n");
    }

    void htmlImagesAndAddressesStayText() {
        for (const char* text :
             {"<img src=\"http://a/b.png\">", "<script>a</script> &lt;", "![a](http://a/b.png)"}) {
            QCOMPARE(outline(text), QString("P:") + text);
        }
        QCOMPARE(outline("[bank](http://else.example)"), "P:bank (http://else.example)");
        QCOMPARE(outline("<http://a.example>"), "P:http://a.example");
    }

    void everyRunIsWhereItSaysAndInOrder() {
        const std::vector<std::string> parts{
            "a", " ",  "\n", "\n\n", "*",  "**", "`",    "```", "- ",   "1. ", "> ",  "# ",  "|", "-|",  "\t",
            "[", "](", ")",  "![",   "\\", "中", "    ", "<b>", "\r\n", "~~",  "&a;", "]: ", "]", {'\0'}};
        std::mt19937 random(8);
        for (int round = 0; round < 20'000; ++round) {
            const std::string source = "x" + test::randomText(random, parts, 16);
            std::size_t reached = 1;
            for (const TextBlock& block : parseMarkdown(source, {1, source.size()})) {
                QVERIFY(block.column < block.columns);
                for (const TextRun& run : block.runs) {
                    QVERIFY2(run.offset < source.size() && !run.text.empty(), source.c_str());
                    if (run.isVerbatim) {
                        QVERIFY2(run.offset >= reached && source.substr(run.offset).starts_with(run.text),
                                 source.c_str());
                        reached = run.offset + run.text.size();
                    }
                }
            }
        }
    }
};

LAMELLA_SUITE(MarkdownTest);
#include "markdown_test.moc"
