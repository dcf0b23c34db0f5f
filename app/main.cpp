#include "base/display.h"
#include "base/platform.h"
#include "shell/launch.h"
#include "shell/main_window.h"
#include "shell/theme.h"
#include "shell/theme_choice.h"
#include "shell/tour.h"
#include "shell/workbench.h"
#include "widgets/token_text.h"
#include "wording/language.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDBusConnection>
#include <QDir>
#include <QFontDatabase>
#include <QLoggingCategory>
#include <QRegularExpression>
#include <QSettings>

#include <optional>

namespace {

constexpr int wrongUsage = 2;

int refuse(const QString& problem, int status) {
    fmt::print(stderr, "{}\n", lamella::terminalText(problem));
    return status;
}

void describeOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription("Chat with a language model, and look inside any token.");
    parser.addPositionalArgument(
        "MODEL", "A folder, a GGUF file, a Hugging Face id, an Ollama name, or sample (the default).",
        "[MODEL]");
    parser.addOptions({
        {{"h", "help"}, "Show this help."},
        {"version", "Show the version."},
        {"device", "auto, or an id from lamella-cli devices.", "ID"},
        {"gpu-layers", "Layers on the GPU, with the rest on the CPU. By default, all that fit.", "N"},
        {"language", "The window's language: " + lamella::languageCodes().join(" or ") + ".", "CODE"},
        {"light", "Use the light theme."},
        {"size", "The window's size, such as 1440x900.", "WxH"},
        {"tour", "Send one prompt, print the reply, save a PNG of each page in FOLDER, and exit.", "FOLDER"},
        {"prompt", "What the tour sends, in place of the model's first suggestion.", "TEXT"},
    });
}

std::optional<QSize> parseSize(const QString& text) {
    const auto match = QRegularExpression("^([1-9][0-9]{2,3})[xX]([1-9][0-9]{2,3})$").match(text);
    return match.hasMatch() ? std::optional(QSize(match.captured(1).toInt(), match.captured(2).toInt()))
                            : std::nullopt;
}

std::optional<std::uint32_t> parseGpuLayers(const QCommandLineParser& parser) {
    bool isNumber = false;
    const std::uint32_t layers = parser.value("gpu-layers").toUInt(&isNumber);
    return isNumber ? std::optional(layers) : std::nullopt;
}

/// The exit status, when the arguments ask for no window or are wrong. It needs no display.
std::optional<int> readArguments(QCommandLineParser& parser, int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    if (!parser.parse(QCoreApplication::arguments())) {
        return refuse(parser.errorText() + " See lamella --help.", wrongUsage);
    }
    if (parser.isSet("help") || parser.isSet("version")) {
        fmt::print("{}",
                   parser.isSet("help") ? parser.helpText().toStdString() : "Lamella " LAMELLA_VERSION "\n");
        return 0;
    }
    if (parser.positionalArguments().size() > 1) {
        return refuse("Give one MODEL at most. See lamella --help.", wrongUsage);
    }
    if (parser.isSet("language") && !lamella::languageCodes().contains(parser.value("language"))) {
        return refuse("--language takes " + lamella::languageCodes().join(" or ") + ".", wrongUsage);
    }
    if (parser.isSet("size") && !parseSize(parser.value("size"))) {
        return refuse("--size takes a width and a height from 100 to 9999, such as 1440x900.", wrongUsage);
    }
    if (parser.isSet("gpu-layers") && (!parseGpuLayers(parser) || parser.isSet("tour"))) {
        return refuse("--gpu-layers takes a whole number, and does not go with --tour.", wrongUsage);
    }
    if (parser.isSet("prompt") && (!parser.isSet("tour") || parser.value("prompt").trimmed().isEmpty())) {
        return refuse("--prompt needs some text, and --tour.", wrongUsage);
    }
    return std::nullopt;
}

/// Only the portable archive carries any.
void addCarriedFonts() {
    for (const QFileInfo& font : QDir(lamella::resourceFolder() / "fonts").entryInfoList(QDir::Files)) {
        QFontDatabase::addApplicationFont(font.filePath());
    }
}

int runWindow(const QCommandLineParser& parser) {
    const QString model = parser.positionalArguments().value(0);
    const std::string device = parser.value("device").toStdString();
    const std::optional<QSize> size = parseSize(parser.value("size"));
    if (parser.isSet("tour")) {
        const lamella::Translation translation(parser.value("language"));
        lamella::applyTheme(!parser.isSet("light"));
        lamella::runTour({.folder = parser.value("tour"),
                          .model = model.isEmpty() ? "sample" : model,
                          .device = device,
                          .prompt = parser.value("prompt"),
                          .size = size.value_or(QSize(1440, 900))});
        return 0;
    }
    QSettings settings("lamella", "lamella");
    const lamella::Translation translation(parser.isSet("language") ? parser.value("language")
                                                                    : lamella::chosenLanguage(settings));
    const lamella::DesktopPreference preference(QDBusConnection::sessionBus());
    lamella::chooseTheme(parser.isSet("light") ? lamella::ThemeChoice::Light
                                               : lamella::storedThemeChoice(settings));
    lamella::Workbench bench(settings, lamella::ChatStore::usualFolder());
    lamella::MainWindow window(bench);
    if (size) {
        window.useSize(*size);
        window.show();
    } else {
        window.showWithinScreen();
    }
    lamella::launch(window, bench, model, device);
    if (const auto layers = parseGpuLayers(parser)) {
        bench.opener.change([layers](lamella::SessionOptions& options) { options.gpuLayers = layers; });
    }
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    QCommandLineParser parser;
    describeOptions(parser);
    if (const auto status = readArguments(parser, argc, argv)) {
        return *status;
    }
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        if (parser.isSet("tour")) {
            qputenv("QT_QPA_PLATFORM", "offscreen");
            // The offscreen platform warns of each thing that only a window manager does.
            QLoggingCategory::setFilterRules("default.warning=false");
        } else if (!lamella::hasDisplay()) {
            return refuse(
                "There is no display. Run lamella on a desktop, or use --tour FOLDER or lamella-cli.", 1);
        }
    }
    const QApplication application(argc, argv);
    QApplication::setApplicationVersion(LAMELLA_VERSION);
    QApplication::setDesktopFileName("lamella");
    try {
        addCarriedFonts();
        return runWindow(parser);
    } catch (const std::exception& error) {
        return refuse(error.what(), 1);
    }
}
