#pragma once

#include <QString>

#include <functional>
#include <vector>

namespace lamella {

/// Something that the user has to know, with what they can do about it.
struct Notice {
    struct Choice {
        QString caption;
        std::function<void()> act;
    };

    QString title;
    QString text;
    bool isProblem = false;
    std::vector<Choice> choices;
};

} // namespace lamella
