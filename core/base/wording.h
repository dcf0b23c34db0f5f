#pragma once

#include <fmt/core.h>

#include <atomic>
#include <string>
#include <string_view>
#include <utility>

namespace lamella {

/// Prose that core writes and the window shows. It is English unless a front installs a dictionary.
/// lupdate collects the literals given to `tr` and `trLater`, under this class's name.
class Core {
public:
    using Dictionary = std::string (*)(const std::string& english);
    static void install(Dictionary dictionary) { dictionary_ = dictionary; }

    /// fmt::format, in the user's language.
    template <class... Args>
    static std::string tr(fmt::format_string<Args...> english, Args&&... args) {
        const fmt::string_view text = english;
        return fmt::vformat(translated({text.data(), text.size()}), fmt::make_format_args(args...));
    }

    /// Marks a constant, which `translated` then looks up where it is shown.
    static constexpr const char* trLater(const char* english) { return english; }

    static std::string translated(std::string_view english) {
        const Dictionary dictionary = isEnglish_ ? nullptr : dictionary_.load();
        return dictionary != nullptr ? dictionary(std::string(english)) : std::string(english);
    }

    /// While one lives, its thread writes English, so that an export is the same in every language.
    class InEnglish {
    public:
        InEnglish() : wasEnglish_(std::exchange(isEnglish_, true)) {}
        ~InEnglish() { isEnglish_ = wasEnglish_; }
        InEnglish(const InEnglish&) = delete;
        InEnglish& operator=(const InEnglish&) = delete;

    private:
        bool wasEnglish_;
    };

private:
    static inline std::atomic<Dictionary> dictionary_{};
    static inline thread_local bool isEnglish_ = false;
};

} // namespace lamella
