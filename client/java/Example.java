import com.google.protobuf.ByteString;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import wayline.v1.*;

/**
 * A small game on the server in $WAYLINE_SERVER: a door shuts, and two guards then trade posts through it.
 * It uses only the stubs that protoc generates; run.sh builds and runs it.
 */
public final class Example {
  private static final List<String> ROWS = List.of(
      "....#....",
      "....#....",
      ".........",
      "....#....");
  private static final Cell WEST = Cell.newBuilder().setX(0).setY(0).build();
  private static final Cell EAST = Cell.newBuilder().setX(8).setY(0).build();
  private static final Rect DOOR = Rect.newBuilder().setX(4).setY(2).setWidth(1).setHeight(1).build();

  private final String keep = "keep-" + UUID.randomUUID();
  private final ManagedChannel channel;

  private Example(ManagedChannel channel) {
    this.channel = channel;
  }

  public static void main(String[] arguments) throws Exception {
    String address = System.getenv().getOrDefault("WAYLINE_SERVER", "127.0.0.1:7450");
    ManagedChannel channel = ManagedChannelBuilder.forTarget(address).usePlaintext().build();
    try {
      new Example(channel).play();
    } finally {
      channel.shutdownNow();
    }
  }

  private void play() throws Exception {
    putKeep();
    PathQuery eastward = PathQuery.newBuilder().setStart(WEST).addGoals(EAST).build();
    double cost = ask(Query.newBuilder().setPath(eastward)).getPath().getCost();
    System.out.printf(Locale.ROOT, "the way east costs %.2f%n", cost);

    edit(Change.newBuilder().setPlaceObstacle(Obstacle.newBuilder().setName("door").addRects(DOOR)));
    ReadMapResponse copy = maps().readMap(ReadMapRequest.newBuilder().setName(keep).build()).next();
    Layout layout = copy.getMap().getLayout();
    Terrain atDoor = layout.getLegend(copy.getCells().byteAt(DOOR.getY() * layout.getWidth() + DOOR.getX()));
    System.out.println("the door is " + (atDoor.getBlocked() ? "shut" : "open"));
    Result why = ask(Query.newBuilder().setExplain(ExplainQuery.newBuilder().setPath(eastward)));
    System.out.println("in the way: " + why.getExplain().getObstacles(0));
    edit(Change.newBuilder().setRemoveObstacle("door"));

    tradePosts();
    maps().deleteMap(DeleteMapRequest.newBuilder().setName(keep).build());
  }

  private void tradePosts() {
    List<Integer> xy = List.of(WEST.getX(), WEST.getY(), EAST.getX(), EAST.getY());
    List<Integer> goals = List.of(EAST.getX(), EAST.getY(), WEST.getX(), WEST.getY());
    for (int tick = 0; tick < 100 && !xy.equals(goals); tick++) {
      GridUnits.Builder guards = GridUnits.newBuilder().addAllXy(xy).addAllGoalsXy(goals);
      SquadQuery.Builder squad = SquadQuery.newBuilder().setUnits(guards).addIds(1).addIds(2);
      xy = ask(Query.newBuilder().setSeeker("guards").setSquad(squad)).getSquad().getXyList();
    }
    for (int guard = 0; guard < 2; guard++) {
      System.out.println("guard " + (guard + 1) + " is at " + xy.get(2 * guard) + "," + xy.get(2 * guard + 1));
    }
  }

  /** A game would send all of a tick's queries as one batch, over streamBatches. */
  private Result ask(Query.Builder query) {
    Batch.Builder batch = Batch.newBuilder().addGroups(Group.newBuilder().setMap(keep).addQueries(query));
    Result result = PathServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(30, TimeUnit.SECONDS)
        .answerBatch(AnswerBatchRequest.newBuilder().setBatch(batch).build())
        .getResults(0);
    if (result.hasError()) {
      throw new IllegalStateException(result.getError().getReason() + ": " + result.getError().getMessage());
    }
    return result;
  }

  /** With a request id, an edit applies once however often it is sent. */
  private void edit(Change.Builder change) {
    String id = UUID.randomUUID().toString();
    maps().editMap(EditMapRequest.newBuilder().setName(keep).setRequestId(id).addChanges(change).build());
  }

  private MapServiceGrpc.MapServiceBlockingStub maps() {
    return MapServiceGrpc.newBlockingStub(channel).withDeadlineAfter(30, TimeUnit.SECONDS);
  }

  /** An upload is a stream: the header, and then the cells. Terrain 0 is open, and 1 is a wall. */
  private void putKeep() throws Exception {
    Layout.Builder layout = Layout.newBuilder().setWidth(ROWS.get(0).length()).setHeight(ROWS.size());
    Lifetime.Builder ephemeral = Lifetime.newBuilder().setEphemeral(true);
    PutMapHeader.Builder header = PutMapHeader.newBuilder().setName(keep).setLayout(layout).setLifetime(ephemeral);
    ByteString cells = ByteString.copyFromUtf8(String.join("", ROWS).replace('.', '\0').replace('#', '\1'));

    CompletableFuture<PutMapResponse> reply = new CompletableFuture<>();
    StreamObserver<PutMapRequest> upload = MapServiceGrpc.newStub(channel).putMap(new StreamObserver<>() {
      @Override
      public void onNext(PutMapResponse response) {
        reply.complete(response);
      }

      @Override
      public void onError(Throwable failure) {
        reply.completeExceptionally(failure);
      }

      @Override
      public void onCompleted() {}
    });
    upload.onNext(PutMapRequest.newBuilder().setHeader(header).build());
    upload.onNext(PutMapRequest.newBuilder().setCells(cells).build());
    upload.onCompleted();
    reply.get(30, TimeUnit.SECONDS);
  }
}
