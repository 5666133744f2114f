import pytest

from cmreport.errors import InputError
from cmreport.inputs.read import read
from cmreport.settings import Settings
from tests.inputs.sources.saved import cells, counted

COUNTED = {("0", "0"): 1, ("0", "1"): 1, ("1", "1"): 2}


@pytest.fixture(scope="module")
def predictions(spark):
    """As a Spark ML classifier gives them."""
    from pyspark.ml.functions import array_to_vector
    from pyspark.sql.functions import array

    rows = "(1, 0d, 0d, 0.1d), (2, 0d, 1d, 0.6d), (3, 1d, 1d, 0.8d), (4, 1d, 1d, 1d)"
    frame = spark.sql(f"SELECT * FROM VALUES {rows} AS t(id, label, prediction, p)")
    vector = array_to_vector(array(1 - frame.p, frame.p))
    return frame.withColumn("probability", vector).drop("p").cache()


def check(reading):
    assert cells(reading) == COUNTED
    assert reading.counts.scores.by_class["1"].score.tolist() == [1.0, 0.8, 0.6, 0.1]


def test_a_frame_is_counted_on_spark(predictions):
    check(read(predictions, Settings()))


def test_vectors_as_text_on_spark(predictions):
    check(read(predictions.withColumn("probability", predictions.probability.cast("string")), Settings()))


def test_what_spark_writes(predictions, tmp_path):
    predictions.write.partitionBy("label").parquet(str(tmp_path / "parquet"))
    check(read(tmp_path / "parquet", Settings()))
    predictions.write.json(str(tmp_path / "json"))
    check(read(tmp_path / "json", Settings()))
    predictions.drop("probability").write.csv(str(tmp_path / "csv"), header=True, compression="gzip")
    assert counted(tmp_path / "csv") == COUNTED


def test_dotted_names_and_missing_labels(spark):
    frame = spark.sql("SELECT * FROM VALUES ('a', 'a'), ('b', NULL) AS t(truth, `.pred_class`)")
    assert counted(frame, missing="drop", predicted=".pred_class") == {("a", "a"): 1}
    with pytest.raises(InputError, match="position 1"):
        counted(frame)


def test_a_baseline_pairs_by_id_and_never_by_position(predictions, save):
    baseline = save("id,label,prediction\n4,1,0\n3,1,1\n2,0,0\n1,0,0\n")
    frame = predictions.drop("probability")
    pairs = read(frame, Settings(id="id"), baseline).counts.pairs
    assert pairs.tally.rows[pairs.baseline != pairs.candidate].sum() == 2
    with pytest.raises(InputError, match="--id"):
        read(frame, Settings(), baseline)
