"""What the national form asks about each member of the household."""

from apps.questionnaires.definition import Kind, Question, Words, options

HEALTH = options(
    ("good", "健康", "Good health"),
    ("chronic", "慢性病或体弱", "Long-term illness or frail"),
    ("serious", "重大疾病", "Serious illness"),
    ("disabled", "残疾", "Disabled"),
)
RELATIONS = options(
    ("father", "父亲", "Father"),
    ("mother", "母亲", "Mother"),
    ("sibling", "兄弟姐妹", "Brother or sister"),
    ("grandparent", "祖父母或外祖父母", "Grandparent"),
    ("spouse", "配偶", "Spouse"),
    ("child", "子女", "Child"),
    ("other", "其他", "Other"),
)
MEMBER = (
    Question("name", Kind.TEXT, Words("姓名", "Name"), required=True, maximum=50),
    Question("age", Kind.NUMBER, Words("年龄", "Age"), minimum=0, maximum=120, whole=True),
    Question("relation", Kind.CHOICE, Words("与学生关系", "Relation"), required=True, options=RELATIONS),
    Question("workplace", Kind.TEXT, Words("工作（学习）单位", "Work or school"), maximum=100),
    Question("occupation", Kind.TEXT, Words("职业", "Occupation"), maximum=50),
    Question("income", Kind.NUMBER, Words("年收入（元）", "Yearly income (yuan)"), minimum=0, maximum=10**8),
    Question("health", Kind.CHOICE, Words("健康状况", "Health"), options=HEALTH),
)
