"""The follow-up survey: three statements for each of four scales, and satisfaction with each kind of aid."""

from apps.questionnaires.definition import Form, Kind, Question, Section, Words, options

SCALES = {
    "behaviour": Words("学习行为", "Study behaviour"),
    "interest": Words("学习兴趣", "Interest"),
    "pressure": Words("学习压力", "Pressure"),
    "gain": Words("学习收获", "Gain"),
}
STATEMENTS = {
    "behaviour": (
        Words("我按时上课，很少缺勤。", "I go to my classes and seldom miss one."),
        Words("我按时完成作业。", "I hand in my work on time."),
        Words("我在课外安排固定的学习时间。", "I set aside regular time to study outside class."),
    ),
    "interest": (
        Words("我喜欢自己的专业。", "I like my subject."),
        Words("我会主动了解课程以外的内容。", "I read beyond what my courses ask."),
        Words("我期待大多数课程。", "I look forward to most of my classes."),
    ),
    "pressure": (
        Words("我担心考试不及格。", "I worry about failing exams."),
        Words("课业负担让我吃不消。", "My workload is more than I can manage."),
        Words("经济上的顾虑让我难以专心学习。", "Worry about money distracts me from my studies."),
    ),
    "gain": (
        Words("这一学年我学到了很多。", "I have learnt a lot this year."),
        Words("我更善于独立解决问题了。", "I am better at solving problems by myself."),
        Words("我对毕业后的发展更有信心了。", "I am more confident about life after graduation."),
    ),
}
AID = {
    "grant": Words("助学金", "Grant"),
    "scholarship": Words("奖学金", "Scholarship"),
    "loan": Words("助学贷款", "Student loan"),
    "work_study": Words("勤工助学", "Work-study"),
    "subsidy": Words("困难补助", "Hardship subsidy"),
}
NOT_RECEIVED = "none"

_AGREEMENT = Words("1 = 完全不符合，5 = 完全符合", "1 = not at all true, 5 = very true")
_SATISFACTION = options(
    ("1", "很不满意", "Very unhappy"),
    ("2", "不满意", "Unhappy"),
    ("3", "一般", "Neutral"),
    ("4", "满意", "Happy"),
    ("5", "很满意", "Very happy"),
    (NOT_RECEIVED, "未获得", "Not received"),
)


def _scale(key: str) -> Section:
    statements = (
        Question(f"{key}_{at}", Kind.SCALE, words, _AGREEMENT, required=True)
        for at, words in enumerate(STATEMENTS[key], start=1)
    )
    return Section(key, SCALES[key], tuple(statements))


SCALE_SECTIONS = tuple(map(_scale, SCALES))
_AID_SECTION = Section(
    "aid",
    Words("你对各项资助满意吗？", "How happy are you with each kind of aid?"),
    tuple(
        Question(key, Kind.CHOICE, name, required=True, options=_SATISFACTION) for key, name in AID.items()
    ),
)
SURVEY = Form((*SCALE_SECTIONS, _AID_SECTION))
